// Runs verify cases in workers, and gives each entrant a verdict.
#pragma once

#include <vector>

#include "harness/feeds/rig.hpp"
#include "harness/run/gpu_probe.hpp"

namespace tally {

struct Verdict {
  Json failure;  // an outcome, or null
  int passed = 0;
  std::vector<std::pair<std::string, std::string>> left_out;  // a case, and why

  // What stands in place of its cells' times, or null if it may be timed.
  Json bar() const;
};

std::vector<Verdict> verify_entrants(const Problem& problem, const std::vector<Entrant>& entrants,
                                     const std::vector<const AnyCase*>& cases, const Gpu& gpu,
                                     double timeout_seconds);

}  // namespace tally
