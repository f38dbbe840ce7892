// Thread-local pre-aggregation, as in a database's GROUP BY. Each thread counts the first words that it
// meets, which include the frequent ones, in a bounded table of its own. It spills the rest in batches into
// shared tables, which partition the words by hash. So a large vocabulary is held once, and not once per
// thread.
#pragma once

#include <deque>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "harness/api/shares.hpp"
#include "variants/word_frequency/detail/word_table.hpp"

namespace tally::word_frequency {

// `count(text, hash_mask, table)` adds the words of a text to a table.
template <class Slot, void (*count)(Bytes, u64, WordTable<Slot>&)>
class Threaded {
 public:
  Threaded(const Setup& setup, u64 /*capacity*/, Resources& resources) : hash_mask_(setup.hash_mask) {
    const u64 threads = resources.threads();
    // More partitions than threads, so that a thread that spills finds one free.
    while (threads > 1 && partitions_.size() < 2 * threads) partitions_.emplace_back(setup, resources);
    workers_.reserve(threads);
    while (workers_.size() < threads) {
      workers_.push_back({{setup, resources, Table::quick, thread_table_limit(threads)},
                          resources.buffer<Slot>(0),
                          std::vector<u64>(partitions_.size() + 1)});
    }
  }

  void operator()(Input input, Output& output, Stream) {
    clear();
    add(input.text);
    write_list(output);
  }

  // Only words whose letters the tables copy can outlive their window.
  void begin_windows(Stream)
    requires KeepsLetters<Slot>
  {
    clear();
  }
  void add_window(Input input, Stream) { add(input.text); }
  void finish_windows(Output& output, Stream) { write_list(output); }

 private:
  using Table = WordTable<Slot>;

  struct Worker {
    Table table;
    Buffer<Slot> outbox;      // the words that it spills, grouped by partition
    std::vector<u64> starts;  // where each partition starts in the outbox
    u64 spilled = 0;          // since the table was last emptied
  };

  struct Partition {
    Partition(const Setup& setup, Resources& resources) : table(setup, resources, Table::compact) {}

    Table table;
    std::mutex mutex;
  };

  // Larger tables spill fewer words, but repeat more of the vocabulary. Up to 16 threads share 2^21 words,
  // which take about 200 MiB, and any further thread gets as many as one of those.
  static Extent thread_table_limit(u64 threads) {
    if (threads == 1) return Table::no_limit;
    const u64 words = std::bit_floor((u64{1} << 21) / std::min<u64>(threads, 16));
    return {words, 32 * words};
  }
  // Which words are frequent changes along a text, so a thread starts afresh after spilling this many times
  // what its table holds.
  static constexpr u64 spills_before_restart = 8;
  // Bounds a batch of spilled words, which should stay in L2.
  static constexpr u64 stretch_bytes = 256 << 10;

  int threads() const { return static_cast<int>(workers_.size()); }

  template <class Work>
  void in_parallel(u64 tasks, const Work& work) const {
    share_out(tasks * longest_stretch, threads(), [&](Shares& shares) {
      while (const auto stretch = shares.next()) work(stretch->first / longest_stretch);
    });
  }

  // A call that threw may have left words.
  void clear() {
    for (Worker& worker : workers_) {
      worker.table.clear();
      worker.spilled = 0;
    }
    for (Partition& partition : partitions_) partition.table.clear();
  }

  void add(Bytes text) {
    const auto work = [&](Shares& shares) {
      Worker& worker = workers_[shares.thread()];
      while (const auto stretch = shares.next()) {
        count(whole_words(text, stretch->first, stretch->last), hash_mask_, worker.table);
        const Span<const Slot> overflow = worker.table.take_overflow();
        if (overflow.empty()) continue;
        const auto each = [&](const auto& visit) { std::ranges::for_each(overflow, visit); };
        fill_outbox(worker, each, each);
        spill(worker);
        worker.spilled += overflow.size();
        if (worker.spilled < spills_before_restart * worker.table.extent().words) continue;
        empty_into_outbox(worker);
        spill(worker);
      }
    };
    share_out(text.size(), threads(), work, stretch_bytes);
  }

  void spill(const Worker& worker) {
    std::vector<u64> left(partitions_.size());
    std::iota(left.begin(), left.end(), 0);
    const auto merge_if_free = [&](u64 i) {
      const std::unique_lock lock(partitions_[i].mutex, std::try_to_lock);
      if (lock) merge(worker, i);
      return lock.owns_lock();
    };
    while (!left.empty()) {
      if (std::erase_if(left, merge_if_free) == 0) std::this_thread::yield();
    }
  }

  // A counting sort, whose two passes each show a visitor the same words.
  template <class First, class Second>
  void fill_outbox(Worker& worker, const First& first_pass, const Second& second_pass) const {
    // Use hash bits below those that pick a slot, or a partition would crowd one part of its table.
    const auto partition_of = [mask = hash_mask_, partitions = partitions_.size()](const Slot& word) {
      return u64{static_cast<u32>((word.hash() & mask) >> 8)} * partitions >> 32;
    };
    std::vector<u64>& starts = worker.starts;
    std::fill(starts.begin(), starts.end(), 0);
    first_pass([&](const Slot& word) { ++starts[partition_of(word) + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const Span<Slot> outbox = worker.outbox.use(starts.back());
    std::vector<u64> next = starts;
    second_pass([&](const Slot& word) { outbox[next[partition_of(word)]++] = word; });
  }

  void empty_into_outbox(Worker& worker) const {
    fill_outbox(
        worker, [&](const auto& visit) { worker.table.for_each(visit); },
        [&](const auto& visit) { worker.table.drain(visit); });
    worker.spilled = 0;
  }

  void merge(const Worker& from, u64 partition) {
    partitions_[partition].table.add_all(
        from.outbox.span().slice(from.starts[partition], from.starts[partition + 1]));
  }

  void write_list(Output& output) {
    const auto has_words = [](const auto& owner) { return owner.table.extent().words != 0; };
    if (std::none_of(workers_.begin() + 1, workers_.end(), has_words) &&
        std::none_of(partitions_.begin(), partitions_.end(), has_words)) {
      ListWriter::make_room(output, workers_[0].table.extent());
      return workers_[0].table.drain_to(ListWriter(output));
    }
    in_parallel(workers_.size(), [&](u64 i) { empty_into_outbox(workers_[i]); });
    in_parallel(partitions_.size(), [&](u64 i) {
      for (const Worker& worker : workers_) merge(worker, i);
    });
    std::vector<Extent> starts(1);
    for (const Partition& partition : partitions_) {
      const Extent own = partition.table.extent();
      starts.push_back({starts.back().words + own.words, starts.back().letters + own.letters});
    }
    ListWriter::make_room(output, starts.back());
    in_parallel(partitions_.size(),
                [&](u64 i) { partitions_[i].table.drain_to(ListWriter(output, starts[i])); });
  }

  u64 hash_mask_;
  std::vector<Worker> workers_;
  std::deque<Partition> partitions_;  // none for one thread
};

}  // namespace tally::word_frequency
