// A table for each CPU thread.
#pragma once

#include <algorithm>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

template <class T>
class PrivateTables {
 public:
  PrivateTables(u64 entries, u64 capacity, Resources& resources)
      : entries_(entries),
        stride_(round_up(entries, 4096 / sizeof(T))),  // no shared line, and no prefetch into a neighbour
        most_threads_(resources.threads()),
        tables_(resources.buffer<T>(stride_ * count_for(capacity))) {}

  // A table must repay waking its thread, and being cleared and merged.
  int count_for(u64 samples) const {
    return static_cast<int>(std::clamp<u64>(samples / std::max<u64>(entries_, 8192), 1, most_threads_));
  }

  // One thread or all, even if some get no table: OpenMP is slow to change a team's size.
  int team_for(u64 samples) const { return count_for(samples) == 1 ? 1 : most_threads_; }

  Span<T> operator[](int thread) const { return {tables_.data() + stride_ * thread, entries_}; }

 private:
  u64 entries_;
  u64 stride_;
  int most_threads_;
  Buffer<T> tables_;
};

// Bins that one thread merges at a time: few enough to stay in its L1 while all tables are added.
inline constexpr u64 merge_step = 256;

}  // namespace tally::linear_binning
