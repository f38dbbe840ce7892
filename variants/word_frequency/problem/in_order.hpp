// A parallel map over a long list, whose results are used in order.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/api/parallel.hpp"

namespace tally::word_frequency {

inline constexpr u64 entries_per_task = 1 << 14;

// Calls `make(first, last)` on all threads for the parts of [0, count), and `use` on what it returns, in
// order. Only a few parts per thread are held at a time.
template <class Make, class Use>
void in_order(u64 count, Make make, Use use) {
  const u64 batch = entries_per_task * 8 * available_threads();
  for (u64 base = 0; base < count; base += batch) {
    const u64 size = std::min(batch, count - base);
    std::vector<decltype(make(0, 0))> parts(ceil_div(size, entries_per_task));
    parallel_for(size, entries_per_task, [&](u64 first, u64 last) {
      parts[first / entries_per_task] = make(base + first, base + last);
    });
    for (const auto& part : parts) use(part);
  }
}

}  // namespace tally::word_frequency
