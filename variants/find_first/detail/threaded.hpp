// A parallel search with early exit. Threads take ranges in ascending order, so once one range holds a match,
// those not yet taken cannot hold an earlier one.
#pragma once

#include <algorithm>
#include <atomic>

#include "harness/api/shares.hpp"
#include "variants/find_first/contract.hpp"

namespace tally::find_first {

// `search(first, last, lowest)` gives the first match that starts in a range. It need not look past
// `lowest`, the best match that any thread has so far.
template <class Search>
u64 search_on_threads(u64 starts, int threads, Search search) {
  std::atomic<u64> lowest = not_found;
  share_out(starts, threads, [&](Shares& shares) {
    while (const auto range = shares.next()) {
      const u64 found = search(range->first, range->last, lowest);
      if (found == not_found) continue;
      shares.close();
#pragma omp critical(tally_lowest)  // unnamed, it would wait for a lock that the caller may hold
      lowest = std::min(lowest.load(), found);
    }
  });
  return lowest;
}

}  // namespace tally::find_first
