// Every thread counts into a table of its own. Merging those one after another would take longer than
// counting does on a large vocabulary, so threads swap words by hash, and each merges a part of them.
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
    for (Worker& worker : workers_) worker.table.drain([](const Slot&) {});  // after a call that failed
    share_out(input.text.size(), threads(), [&](Shares& shares) {
      while (const auto stretch = shares.next())
        count(whole_words(input.text, stretch->first, stretch->last), hash_mask_,
              workers_[shares.thread()].table);
    });

    const bool shared = std::any_of(workers_.begin() + 1, workers_.end(),
                                    [](const Worker& worker) { return worker.table.extent().words != 0; });
    if (shared) {
      on_each_worker([&](u64 i) { hand_out(workers_[i]); });
      on_each_worker([&](u64 i) { take_in(i); });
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
    Buffer<Slot> outbox;      // its words, in order of the workers that take them
    std::vector<u64> starts;  // of each worker's part of the outbox
  };

  int threads() const { return static_cast<int>(workers_.size()); }

  template <class Work>
  void on_each_worker(const Work& work) const {
    share_out(workers_.size() * longest_stretch, threads(), [&](Shares& shares) {
      while (const auto stretch = shares.next()) work(stretch->first / longest_stretch);
    });
  }

  void hand_out(Worker& worker) const {
    // By bits below those that pick a slot, or the taker's words would crowd one part of its table.
    const auto taker_of = [this](const Slot& word) {
      return u64{static_cast<u32>((word.hash() & hash_mask_) >> 8)} * workers_.size() >> 32;
    };
    std::vector<u64>& starts = worker.starts;
    std::fill(starts.begin(), starts.end(), 0);
    worker.table.for_each([&](const Slot& word) { ++starts[taker_of(word) + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const Span<Slot> outbox = worker.outbox.use(starts.back());
    std::vector<u64> next = starts;
    worker.table.drain([&](const Slot& word) { outbox[next[taker_of(word)]++] = word; });
  }

  void take_in(u64 taker) {
    constexpr u64 ahead = 16;
    WordTable<Slot>& table = workers_[taker].table;
    for (const Worker& giver : workers_) {
      const Span<Slot> words = giver.outbox.span().slice(giver.starts[taker], giver.starts[taker + 1]);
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
