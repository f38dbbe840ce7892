#include "harness/matrix/expected_time.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "harness/measure/statistics.hpp"

namespace tally {
namespace {

// Variants of one kind differ a hundredfold, and the slowest cost little, because they are skipped. So
// a cell's time is a mean over speeds: GB/s at the middle of each fifth of its kind's large cells.
using Speeds = std::array<double, 5>;

Speeds likely_speeds(const Entrant& entrant) {
  const bool champion = entrant.variant->role == Role::champion;
  if (entrant.uses_gpu())
    return champion ? Speeds{640, 2800, 3100, 3100, 3100} : Speeds{12, 170, 300, 1000, 2600};
  if (entrant.threads > 1) return champion ? Speeds{8.5, 44, 57, 97, 145} : Speeds{1.1, 8.7, 19, 28, 40};
  return champion ? Speeds{1.3, 4.2, 5.4, 11, 20} : Speeds{0.11, 0.33, 1.4, 2.3, 6.4};
}

// What bringing a gigabyte to the variant adds to a call.
double feed_seconds(const FeedKind& feed) {
  static const std::map<std::string, double> speeds = {
      {"copy", 8},          {"pinned_ring", 47}, {"own", 20},           {"file_chars", 0.14},
      {"file_blocks", 3.7}, {"file_mmap", 50},   {"file_parallel", 45}, {"file_cold", 2.2}};
  const auto found = speeds.find(feed.name);
  return found == speeds.end() ? 0 : 1 / found->second;
}

double gigabytes(const Recipe& recipe) { return static_cast<double>(recipe.size) / 1e9; }

// Follows measure(), for a cell whose every call takes `call` seconds.
double sampling_seconds(const Cell& cell, double call) {
  constexpr double check_seconds = 2e-4;  // poisoning and checking an output
  constexpr double flush_speed = 100;     // GB/s
  constexpr int samples_by_events = 30;   // so steady a clock reaches the precision early
  const double trials = call / 8;         // two calls on a sixteenth
  if (fewest_samples * call > cell.budget.seconds) return std::min(trials, cell.budget.seconds);
  const bool on_device = cell.entrant.uses_gpu() && feed_seconds(*cell.feed) == 0;
  const double sample = call + check_seconds + (on_device ? 0 : gigabytes(cell.recipe) / flush_speed);
  const double refining = std::min({cell.budget.refine_seconds, cell.budget.seconds,
                                    (on_device ? samples_by_events : most_samples) * sample});
  return trials + call + std::max(fewest_samples * sample, refining);
}

}  // namespace

double expected_seconds(const Cell& cell) {
  constexpr double set_up_seconds = 0.01;
  const Speeds speeds = likely_speeds(cell.entrant);
  double sum = 0;
  for (const double speed : speeds)
    sum += sampling_seconds(cell, gigabytes(cell.recipe) * (1 / speed + feed_seconds(*cell.feed)));
  return set_up_seconds + sum / static_cast<double>(speeds.size());
}

double expected_seconds(const Recipe& recipe) {
  constexpr double worker_seconds = 0.45;
  constexpr double seconds_a_gigabyte = 1.4;
  return worker_seconds + seconds_a_gigabyte * gigabytes(recipe);
}

}  // namespace tally
