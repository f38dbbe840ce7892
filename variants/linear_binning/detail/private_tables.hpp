// Privatization on the CPU: one table per thread.
#pragma once

#include <algorithm>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

// Bins that one thread merges at a time: few enough to stay in its L1 while all tables are added.
inline constexpr u64 merge_step = 256;

template <class T>
class PrivateTables {
 public:
  PrivateTables(u64 entries, u64 capacity, Resources& resources)
      : entries_(entries),
        stride_(round_up(entries, 4096 / sizeof(T))),  // avoids false sharing, even by prefetches
        max_threads_(resources.threads()),
        tables_(resources.buffer<T>(stride_ * tables_for(capacity))) {}

  // Each table needs enough samples to repay waking its thread, clearing it and merging it.
  int tables_for(u64 samples) const {
    return static_cast<int>(std::clamp<u64>(samples / std::max<u64>(entries_, 8192), 1, max_threads_));
  }

  // One thread or all of them, even if some get no table, because OpenMP is slow to resize a team.
  int threads_for(u64 samples) const { return tables_for(samples) == 1 ? 1 : max_threads_; }

  Span<T> operator[](int thread) const { return {tables_.data() + stride_ * thread, entries_}; }

  // Adds the tables of threads 1 to `threads` - 1. A whole team calls it, and divides up the entries.
  void add_to(Span<T> sums, int threads) const {
#pragma omp for nowait
    for (u64 first = 0; first < sums.size(); first += merge_step) {
      const u64 last = std::min(first + merge_step, sums.size());
      for (int thread = 1; thread < threads; ++thread) {
        const Span<T> table = (*this)[thread];
        for (u64 i = first; i < last; ++i) sums[i] += table[i];
      }
    }
  }

 private:
  u64 entries_;
  u64 stride_;
  int max_threads_;
  Buffer<T> tables_;
};

}  // namespace tally::linear_binning
