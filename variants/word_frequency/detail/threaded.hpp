// Each thread counts into its own table. On a large vocabulary a serial merge would take longer than the
// counting, so the words are partitioned by hash, and each thread merges one partition.
#pragma once

#include <numeric>
#include <vector>

#include "harness/api/shares.hpp"
#include "variants/word_frequency/detail/word_table.hpp"

namespace tally::word_frequency {

// `count(text, hash_mask, table)` adds the words of a text to a table.
template <class Slot, void (*count)(Bytes, u64, WordTable<Slot>&)>
class Threaded {
 public:
  Threaded(const Setup& setup, u64 /*capacity*/, Resources& resources) : hash_mask_(setup.hash_mask) {
    workers_.reserve(resources.threads());
    while (workers_.size() < static_cast<u64>(resources.threads())) {
      workers_.push_back(
          {{setup, resources}, resources.buffer<Slot>(0), std::vector<u64>(resources.threads() + 1)});
    }
  }

  void operator()(Input input, Output& output, Stream) {
    for (Worker& worker : workers_) worker.table.drain([](const Slot&) {});  // left by a call that threw
    share_out(input.text.size(), threads(), [&](Shares& shares) {
      while (const auto stretch = shares.next())
        count(whole_words(input.text, stretch->first, stretch->last), hash_mask_,
              workers_[shares.thread()].table);
    });

    const bool shared = std::any_of(workers_.begin() + 1, workers_.end(),
                                    [](const Worker& worker) { return worker.table.extent().words != 0; });
    if (shared) {
      on_each_worker([&](u64 i) { partition_words(workers_[i]); });
      on_each_worker([&](u64 i) { merge_partition(i); });
    }

    std::vector<Extent> starts(workers_.size() + 1);
    for (u64 i = 0; i < workers_.size(); ++i) {
      const Extent own = workers_[i].table.extent();
      starts[i + 1] = {starts[i].words + own.words, starts[i].letters + own.letters};
    }
    ListWriter::make_room(output, starts.back());
    const auto write = [&](u64 i) {
      ListWriter list(output, starts[i]);
      workers_[i].table.drain([&](const Slot& word) { word.write_to(list); });
    };
    if (shared) {
      on_each_worker(write);
    } else {
      write(0);
    }
  }

 private:
  struct Worker {
    WordTable<Slot> table;
    Buffer<Slot> outbox;      // this worker's words, grouped by partition
    std::vector<u64> starts;  // where each partition starts in the outbox
  };

  int threads() const { return static_cast<int>(workers_.size()); }

  template <class Work>
  void on_each_worker(const Work& work) const {
    share_out(workers_.size() * longest_stretch, threads(), [&](Shares& shares) {
      while (const auto stretch = shares.next()) work(stretch->first / longest_stretch);
    });
  }

  void partition_words(Worker& worker) const {
    // Use hash bits below those that pick a slot, or a partition would crowd one part of its owner's table.
    const auto owner_of = [this](const Slot& word) {
      return u64{static_cast<u32>((word.hash() & hash_mask_) >> 8)} * workers_.size() >> 32;
    };
    std::vector<u64>& starts = worker.starts;
    std::fill(starts.begin(), starts.end(), 0);
    worker.table.for_each([&](const Slot& word) { ++starts[owner_of(word) + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const Span<Slot> outbox = worker.outbox.use(starts.back());
    std::vector<u64> next = starts;
    worker.table.drain([&](const Slot& word) { outbox[next[owner_of(word)]++] = word; });
  }

  void merge_partition(u64 owner) {
    constexpr u64 ahead = 16;
    WordTable<Slot>& table = workers_[owner].table;
    for (const Worker& source : workers_) {
      const Span<Slot> words = source.outbox.span().slice(source.starts[owner], source.starts[owner + 1]);
      for (u64 i = 0; i < words.size(); ++i) {
        if (i + ahead < words.size()) __builtin_prefetch(table.homes().of(words[i + ahead].hash()));
        table.add(words[i]);
      }
    }
  }

  u64 hash_mask_;
  std::vector<Worker> workers_;
};

}  // namespace tally::word_frequency
