#include "harness/measure/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "harness/measure/statistics.hpp"

namespace tally {

OverBudget::OverBudget(double call_ns, const Budget& budget)
    : Unavailable(fmt::format("over the time budget: about {} a call, and {} must fit in {}",
                              format_duration(call_ns), fewest_samples,
                              format_duration(budget.seconds * 1e9))),
      projected_ns(call_ns) {}

void check_projected_time(PreparedInput& prepared, u64 needed, const VariantConfig& config,
                          const FeedKind& kind, const Budget& budget, const Heartbeat& heartbeat) {
  constexpr u64 growth = 16;
  constexpr u64 fewest_items = 1024;
  const double limit_ns = budget.seconds * 1e9 / fewest_samples;
  std::optional<double> previous_ns;
  for (const u64 share : {growth * growth * growth, growth * growth, growth}) {
    const u64 items = needed / share;
    if (items < fewest_items) continue;
    heartbeat(fmt::format("a trial call on {} items", items));
    const auto feed = kind.make(prepared, config, items);
    const auto sample = [&] {
      feed->prepare();
      return feed->run();
    };
    const double first_ns = sample();
    const double ns = std::min(first_ns, sample());
    feed->instance().check_guards();
    prepared.check_intact(config.space());
    if (ns * static_cast<double>(share) <= limit_ns)
      return;  // it fits even if the fixed cost is scaled up too
    if (previous_ns) {
      // A line through the last two times removes the fixed cost. A short prefix cannot fill the machine and
      // so overestimates, which is why it must miss the budget eightfold.
      const double projected =
          ns + (ns - *previous_ns) * growth / (growth - 1) * static_cast<double>(share - 1);
      if (projected > (share == growth ? 1 : 8) * limit_ns) throw OverBudget(projected, budget);
    }
    previous_ns = ns;
  }
}

}  // namespace tally
