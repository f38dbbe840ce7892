// Runs verify cases in workers, and gives each entrant a verdict.
#pragma once

#include <map>
#include <vector>

#include "harness/feeds/rig.hpp"
#include "harness/run/gpu_probe.hpp"

namespace tally {

struct Verdict {
  Json failure;             // an outcome, or null; of the shortest input that fails
  std::string failed_case;  // what --case takes to repeat it
  bool failed_large = false;
  int passed = 0;
  std::vector<std::pair<std::string, std::string>> left_out;  // a case, and why

  // What stands in place of its cells' times, or null if it may be timed.
  Json bar() const;
};

// Cases of which only one input is wanted, with its index.
using LoneInputs = std::map<const AnyCase*, std::size_t>;

// Throws InputError for a lone input that its case does not have.
std::vector<Verdict> verify_entrants(const Problem& problem, const std::vector<Entrant>& entrants,
                                     const std::vector<const AnyCase*>& cases, const Gpu& gpu,
                                     double timeout_seconds, const LoneInputs& lone = {});

}  // namespace tally
