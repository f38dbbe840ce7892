#include "harness/measure/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/machine/device.hpp"
#include "harness/machine/nvml.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/measure/batch.hpp"
#include "harness/measure/ceilings.hpp"
#include "harness/measure/statistics.hpp"

namespace tally {
namespace {

constexpr double wanted_precision = 0.01;
// For a whole cell: calls with a planted needle, and calls that repeat an input to see if the bits do.
constexpr int fewest_planted = 9;
constexpr int repeats = 3;

// Holds the output of every call against the reference for that call's input.
class OutputChecker {
 public:
  OutputChecker(const TestInput& test, const Feed& feed)
      : test_(test),
        problem_(test.prepared.problem()),
        feed_(feed),
        sums_(feed.instance().config().variant->sums),
        limit_(problem_.error_limit(sums_, test.prepared.data().setup)) {}

  void check() {
    ++calls_;
    const AnyResult* const merged = feed_.merged();
    const Difference difference = merged != nullptr ? problem_.compare(*merged, test_.want(), limit_)
                                                    : test_.compare(feed_.instance(), limit_);
    const bool excused = sums_ == Summing::float32 && difference.float32_explains;
    if (!(difference.error <= limit_) && !excused)
      throw Wrong(fmt::format("call {}: {}", calls_, difference.where));
    worst_ = std::max(worst_, difference.error);
  }

  // Whether `call`, which must repeat the last one, gives the same bits.
  bool repeats(const std::function<void()>& call) const {
    if (const AnyResult* const merged = feed_.merged()) {
      const AnyResult before = *merged;
      call();
      return problem_.compare(*feed_.merged(), before, 0).error == 0;
    }
    const u64 before = problem_.digest(feed_.instance().host_output());
    call();
    return problem_.digest(feed_.instance().host_output()) == before;
  }

  double limit() const { return limit_; }
  double worst_error() const { return worst_; }

 private:
  const TestInput& test_;
  const Problem& problem_;
  const Feed& feed_;
  Summing sums_;
  double limit_;
  int calls_ = 0;
  double worst_ = 0;
};

// A round's share of a number for the whole cell.
int share_of(int whole, Round round) { return (whole + round.count - 1) / round.count; }

// How many samples to take next, or 0 to stop.
int next_batch(const std::vector<double>& samples, double seconds, const Budget& budget, Round round) {
  const int taken = static_cast<int>(samples.size());
  if (taken == 0) return 1;
  // The projected time can be wrong, and small inputs have none. One slow sample may be bad luck, so two are
  // taken.
  const double quickest = std::ranges::min(samples);
  if (round.index == 0 && quickest * fewest_samples > 2 * budget.seconds * 1e9) {
    if (taken == 1) return 1;
    throw OverBudget(quickest, budget);
  }
  if (const int fewest = share_of(fewest_samples, round); taken < fewest) return fewest - taken;
  if (taken >= fewest_samples && median_of(samples).within(wanted_precision)) return 0;
  const double affordable = std::ceil(
      (std::min(budget.refine_seconds, budget.seconds) / round.count - seconds) / (seconds / taken));
  return static_cast<int>(
      std::clamp<double>(affordable, 0, std::min((taken + 1) / 2, most_samples / round.count - taken)));
}

void note_device_state(Measurement& result) {
  result.throttled = result.throttled || nvml::throttled();
  if (const auto mhz = nvml::sm_clock_mhz())
    result.sm_clock_mhz = std::min(*mhz, result.sm_clock_mhz.value_or(*mhz));
}

// Rejects a rate far above the memory's bandwidth. This catches a replayed answer where the problem's input
// cannot be altered.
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
                         const Budget& budget, Round round, const Heartbeat& heartbeat) {
  PreparedInput& prepared = test.prepared;
  const Problem& problem = prepared.problem();
  Measurement result;
  result.counted_bytes = problem.counted_bytes(prepared.data(), test.want());
  const u64 all_bytes = problem.bytes(prepared.data().input);
  result.counted_items = result.counted_bytes == all_bytes
                             ? prepared.items()
                             : result.counted_bytes / (all_bytes / prepared.items());
  // A command takes so long to start that the noise in that would decide the projection.
  if (round.index == 0 && !config.variant->command)
    check_projected_time(prepared, result.counted_items, config, kind, budget, heartbeat);

  heartbeat("constructing");
  const auto feed = kind.make(prepared, config, prepared.items());
  const VariantInstance& instance = feed->instance();
  OutputChecker checker(test, *feed);

  const auto prepare = [&](const char* step) {
    heartbeat(step);
    feed->prepare();
  };
  const auto untimed_call = [&] {
    prepare("a timed call");
    feed->run();
    checker.check();
  };
  // A search's samples keep their answer. These calls have another, and a variant cannot tell them apart.
  int planted = 0;
  const auto planted_call = [&] {
    test.alter();
    test.plant();
    untimed_call();
    ++planted;
  };

  test.alter(4);  // more than in any sample, so that an output which grows with the edits has its room
  prepare("the first call");
  result.first_call_ns = feed->run();
  checker.check();
  prepared.check_intact(config.space());

  const SampleSteps steps{
      [&] {
        while (problem.plants() && Editor::random(2) == 0) planted_call();
        test.alter();
        prepare("a timed call");
      },
      [&] { return config.uses_gpu() && result.samples_ns.empty() ? run_profiled(*feed) : feed->run(); },
      [&](double ns) {
        result.samples_ns.push_back(std::max(1.0, std::round(ns)));
        checker.check();
      }};
  double seconds = 0;
  while (const int count = next_batch(result.samples_ns, seconds, budget, round)) {
    const Stopwatch watch;
    result.cpu_ns += run_batch(count, steps);
    seconds += watch.seconds();
    if (config.uses_gpu() && std::ssize(result.samples_ns) >= share_of(fewest_samples, round))
      note_device_state(result);
  }
  // Where no error is allowed, right answers have the same bits anyway.
  result.reproducible = config.variant->reproducible;
  for (int n = share_of(repeats, round); n > 0 && result.reproducible && checker.limit() != 0; --n)
    result.reproducible = checker.repeats(untimed_call);
  while (problem.plants() && planted < share_of(fewest_planted, round)) planted_call();
  instance.check_guards();

  const LibraryUse library = instance.library_use();
  result.versions = library.versions;
  result.clock = timed_by_events(kind, config) ? "events" : "wall";
  result.graph = feed->launches_graph();
  result.feed_threads = feed->threads();
  result.setup_ns = std::round(instance.setup_ns());
  result.first_call_ns = std::round(result.first_call_ns);
  result.error = checker.worst_error();
  result.error_limit = checker.limit();
  result.scratch_bytes = instance.scratch_bytes() + library.pool_bytes;
  return result;
}

}  // namespace

Measurement measure(TestInput& test, const VariantConfig& config, const FeedKind& feed, const Budget& budget,
                    Round round, double read_ceiling, const Heartbeat& heartbeat) {
  try {
    Measurement result = take_samples(test, config, feed, budget, round, heartbeat);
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
