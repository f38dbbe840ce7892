#include "harness/measure/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/machine/device.hpp"
#include "harness/machine/nvml.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/measure/batch.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/statistics.hpp"

namespace tally {
namespace {

constexpr double wanted_precision = 0.01;

// Checks the output of every call. An output with the digest of an earlier one needs no second comparison. A
// streamed feed's merged result is compared every time.
class OutputChecker {
 public:
  OutputChecker(const TestInput& test, const Feed& feed)
      : test_(test),
        problem_(test.prepared.problem()),
        feed_(feed),
        sums_(feed.instance().config().variant->sums),
        limit_(problem_.error_limit(sums_)) {}

  void check() {
    ++calls_;
    if (const AnyResult* const merged = feed_.merged()) {
      accept(problem_.compare(*merged, test_.want, limit_));
      if (calls_ == 1) first_ = *merged;
      varied_ = varied_ || problem_.compare(*merged, first_, 0).error != 0;
    } else if (digests_.insert(problem_.digest(feed_.instance().host_output())).second) {
      accept(test_.compare(feed_.instance(), limit_));
      varied_ = calls_ > 1;
    }
  }

  double limit() const { return limit_; }
  double worst_error() const { return worst_; }
  bool saw_one_answer() const { return !varied_; }

 private:
  void accept(const Difference& difference) {
    const bool excused = sums_ == Summing::float32 && difference.float32_explains;
    if (!(difference.error <= limit_) && !excused)
      throw Wrong(fmt::format("call {}: {}", calls_, difference.where));
    worst_ = std::max(worst_, difference.error);
  }

  const TestInput& test_;
  const Problem& problem_;
  const Feed& feed_;
  Summing sums_;
  double limit_;
  int calls_ = 0;
  double worst_ = 0;
  bool varied_ = false;
  std::set<u64> digests_;
  AnyResult first_;
};

// How many samples to take next, or 0 to stop.
int next_batch(const std::vector<double>& samples, double seconds, const Budget& budget) {
  const int taken = static_cast<int>(samples.size());
  if (taken == 0) return 1;
  // The projected time can be wrong, and small inputs have none. One slow sample may be bad luck, so two are
  // taken.
  const double quickest = std::ranges::min(samples);
  if (quickest * fewest_samples > 2 * budget.seconds * 1e9) {
    if (taken == 1) return 1;
    throw OverBudget(quickest, budget);
  }
  if (taken < fewest_samples) return fewest_samples - taken;
  if (median_of(samples).within(wanted_precision)) return 0;
  const double affordable =
      std::ceil((std::min(budget.refine_seconds, budget.seconds) - seconds) / (seconds / taken));
  return static_cast<int>(std::clamp<double>(affordable, 0, std::min(taken / 2, most_samples - taken)));
}

void note_device_state(Measurement& result) {
  result.throttled = result.throttled || nvml::throttled();
  if (const auto mhz = nvml::sm_clock_mhz())
    result.sm_clock_mhz = std::min(*mhz, result.sm_clock_mhz.value_or(*mhz));
}

// Rejects a rate far above the memory's bandwidth. Every timed call gets the same input, so this is what
// catches a variant that replays its previous answer.
void check_possible(const Measurement& result, Space space, double read_ceiling, const Heartbeat& heartbeat) {
  constexpr double margin = 3;
  const double rate = static_cast<double>(result.counted_bytes) / median_of(result.samples_ns).value * 1e9;
  if (!exceeds_limit(result.counted_bytes, rate, margin * read_ceiling)) return;
  // The run's ceiling may be from a moment when the machine was busy.
  heartbeat("reading the ceiling again");
  read_ceiling = std::max(read_ceiling, measure_read_limit(space));
  if (rate <= margin * read_ceiling) return;
  throw Wrong(fmt::format("cannot have read its input: {:.0f} GB/s, where memory gives {:.0f} GB/s",
                          rate / 1e9, read_ceiling / 1e9));
}

// With --profile-from-start off, a profiler sees this one call and none of the harness's own kernels.
double run_profiled(Feed& feed) {
  device::profile(true);
  const double ns = feed.run();
  device::profile(false);
  return ns;
}

Measurement take_samples(TestInput& test, const VariantConfig& config, const FeedKind& kind,
                         const Budget& budget, const Heartbeat& heartbeat) {
  PreparedInput& prepared = test.prepared;
  const Problem& problem = prepared.problem();
  Measurement result;
  result.counted_bytes = problem.counted_bytes(prepared.data(), test.want);
  const u64 all_bytes = problem.bytes(prepared.data().input);
  result.counted_items = result.counted_bytes == all_bytes
                             ? prepared.items()
                             : result.counted_bytes / (all_bytes / prepared.items());
  check_projected_time(prepared, result.counted_items, config, kind, budget, heartbeat);

  heartbeat("constructing");
  const auto feed = kind.make(prepared, config, prepared.items());
  const VariantInstance& instance = feed->instance();
  OutputChecker checker(test, *feed);

  heartbeat("the first call");
  feed->prepare();
  result.first_call_ns = feed->run();
  prepared.check_intact(config.space());
  checker.check();

  const SampleSteps steps{
      [&] {
        heartbeat("a timed call");
        feed->prepare();
      },
      [&] { return config.uses_gpu() && result.samples_ns.empty() ? run_profiled(*feed) : feed->run(); },
      [&](double ns) {
        result.samples_ns.push_back(std::max(1.0, std::round(ns)));
        checker.check();
      }};
  double seconds = 0;
  while (const int count = next_batch(result.samples_ns, seconds, budget)) {
    const Stopwatch watch;
    result.cpu_ns += run_batch(count, steps);
    seconds += watch.seconds();
    if (config.uses_gpu() && result.samples_ns.size() >= fewest_samples) note_device_state(result);
  }
  instance.check_guards();

  result.clock = feed->clock();
  result.graph = feed->launches_graph();
  result.feed_threads = feed->threads();
  result.setup_ns = std::round(instance.setup_ns());
  result.first_call_ns = std::round(result.first_call_ns);
  result.error = checker.worst_error();
  result.error_limit = checker.limit();
  result.reproducible = config.variant->reproducible && checker.saw_one_answer();
  result.scratch_bytes = instance.scratch_bytes();
  return result;
}

}  // namespace

Measurement measure(TestInput& test, const VariantConfig& config, const FeedKind& feed, const Budget& budget,
                    double read_ceiling, const Heartbeat& heartbeat) {
  try {
    Measurement result = take_samples(test, config, feed, budget, heartbeat);
    test.prepared.check_intact(config.space());
    if (test.prepared.problem().reads_every_byte())
      check_possible(result, config.space(), read_ceiling, heartbeat);
    return result;
  } catch (const Unavailable&) {
    // A skipped variant may already have been called, and the next cell shares the input.
    test.prepared.check_intact(config.space());
    throw;
  }
}

}  // namespace tally
