// An input with its right answer.
#pragma once

#include "harness/feeds/rig.hpp"
#include "harness/feeds/source.hpp"

namespace tally {

struct Trial {
  // Computes the reference. A supervisor does this once, and every worker that it forks has it.
  Trial(const Problem& problem, const AnyData& data);

  Difference compare(const Rig& rig, double limit) const;

  Source source;
  AnyResult want;
};

}  // namespace tally
