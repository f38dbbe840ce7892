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

// Compares each distinct output exactly, and knows a repeat by its digest. A streamed feed's merged
// result is compared every time.
class Judge {
 public:
  Judge(const Trial& trial, const Feed& feed)
      : trial_(trial),
        problem_(trial.source.problem()),
        feed_(feed),
        sums_(feed.rig().entrant().variant->sums),
        limit_(problem_.error_limit(sums_)) {}

  void check() {
    ++calls_;
    if (const AnyResult* const merged = feed_.merged()) {
      accept(problem_.compare(*merged, trial_.want, limit_));
      if (calls_ == 1) first_ = *merged;
      varied_ = varied_ || problem_.compare(*merged, first_, 0).error != 0;
    } else if (digests_.insert(problem_.digest(feed_.rig().host_output())).second) {
      accept(trial_.compare(feed_.rig(), limit_));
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

  const Trial& trial_;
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
  // The projection can be wrong, and small inputs have none. One slow sample may be bad luck.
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

// Every timed call has the same input, so this is what catches an answer kept from the last one.
void check_possible(const Measurement& result, Space space, double read_ceiling, const Pulse& pulse) {
  constexpr double margin = 3;
  const double rate = static_cast<double>(result.counted_bytes) / median_of(result.samples_ns).value * 1e9;
  if (!overtakes(result.counted_bytes, rate, margin * read_ceiling)) return;
  // The run's ceiling may be from a moment when the machine was busy.
  pulse("reading the ceiling again");
  read_ceiling = std::max(read_ceiling, measure_read_limit(space));
  if (rate <= margin * read_ceiling) return;
  throw Wrong(fmt::format("cannot have read its input: {:.0f} GB/s, where memory gives {:.0f} GB/s",
                          rate / 1e9, read_ceiling / 1e9));
}

// A profiler that waits to be started sees this one call, and none of the harness's own kernels.
double run_profiled(Feed& feed) {
  device::profile(true);
  const double ns = feed.run();
  device::profile(false);
  return ns;
}

Measurement take_samples(Trial& trial, const Entrant& entrant, const FeedKind& kind, const Budget& budget,
                         const Pulse& pulse) {
  Source& source = trial.source;
  const Problem& problem = source.problem();
  Measurement result;
  result.counted_bytes = problem.counted_bytes(source.data(), trial.want);
  const u64 all_bytes = problem.bytes(source.data().input);
  result.counted_items = result.counted_bytes == all_bytes
                             ? source.items()
                             : result.counted_bytes / (all_bytes / source.items());
  check_projected_time(source, result.counted_items, entrant, kind, budget, pulse);

  pulse("constructing");
  const auto feed = kind.make(source, entrant, source.items());
  const Rig& rig = feed->rig();
  Judge judge(trial, *feed);

  pulse("the first call");
  feed->prepare();
  result.first_call_ns = feed->run();
  source.check_intact(entrant.space());
  judge.check();

  const SampleSteps steps{
      [&] {
        pulse("a timed call");
        feed->prepare();
      },
      [&] { return entrant.uses_gpu() && result.samples_ns.empty() ? run_profiled(*feed) : feed->run(); },
      [&](double ns) {
        result.samples_ns.push_back(std::max(1.0, std::round(ns)));
        judge.check();
      }};
  double seconds = 0;
  while (const int count = next_batch(result.samples_ns, seconds, budget)) {
    const Stopwatch watch;
    result.cpu_ns += run_batch(count, steps);
    seconds += watch.seconds();
    if (entrant.uses_gpu() && result.samples_ns.size() >= fewest_samples) note_device_state(result);
  }
  rig.check_guards();

  result.clock = feed->clock();
  result.graph = feed->launches_graph();
  result.feed_threads = feed->threads();
  result.setup_ns = std::round(rig.setup_ns());
  result.first_call_ns = std::round(result.first_call_ns);
  result.error = judge.worst_error();
  result.error_limit = judge.limit();
  result.reproducible = entrant.variant->reproducible && judge.saw_one_answer();
  result.scratch_bytes = rig.scratch_bytes();
  return result;
}

}  // namespace

Measurement measure(Trial& trial, const Entrant& entrant, const FeedKind& feed, const Budget& budget,
                    double read_ceiling, const Pulse& pulse) {
  try {
    Measurement result = take_samples(trial, entrant, feed, budget, pulse);
    trial.source.check_intact(entrant.space());
    if (trial.source.problem().reads_every_byte())
      check_possible(result, entrant.space(), read_ceiling, pulse);
    return result;
  } catch (const Unavailable&) {
    trial.source.check_intact(
        entrant.space());  // it may have made calls before it was skipped, and the next cell shares the input
    throw;
  }
}

}  // namespace tally
