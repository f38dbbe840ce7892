// Finds the way through an input that finishes first by timing each on a part of it. Every part counts
// towards the answer, so a trial costs only what the slower way loses on it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/feeds/streamer.hpp"

namespace tally {

struct Contender {
  std::string name;
  // Takes the input on to about item `until`, and returns its seconds. It may throw Unavailable or
  // DeviceError.
  std::function<double(Reached&, u64 until)> run;

  // It is tried only if, at its best, it would save more than its start costs.
  double start_seconds = 0;
  double best_items_per_second = 0;
  u64 shortest_trial = 0;  // items
  // The first call begins its start-up, which goes on beside the leader's work.
  std::function<bool()> ready = [] { return true; };

  u64 items = 0;  // that it took
};

// The others challenge the first in turn, until one is quicker. If that one fails, the first goes on.
void race(std::vector<Contender>& contenders, Reached start, u64 total_items, u64 warm_up_items);

}  // namespace tally
