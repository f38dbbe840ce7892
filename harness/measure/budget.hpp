// How long a cell may take, and whether a variant is too slow to try.
#pragma once

#include "harness/feeds/feed.hpp"
#include "harness/measure/heartbeat.hpp"

namespace tally {

struct Budget {
  double seconds = 10;        // a cell whose six samples would take longer is skipped
  double refine_seconds = 1;  // past this, a cell that has six samples takes no more
};

struct OverBudget : Unavailable {
  OverBudget(double call_ns, const Budget& budget);
  double projected_ns;
};

// Times a separate instance on short prefixes of the `needed` items, and extrapolates. Throws OverBudget if
// the whole would take too long.
void check_projected_time(PreparedInput& prepared, u64 needed, const VariantConfig& config,
                          const FeedKind& kind, const Budget& budget, const Heartbeat& heartbeat);

}  // namespace tally
