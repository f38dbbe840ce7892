// Solving what is in host memory: a whole input, or one window of a pipe after another.
#pragma once

#include "harness/solve/choice.hpp"

namespace tally {

Solution solve_whole(const Problem& problem, const AnyData& data, const Choice& choice);

// For `data.reader`, which needs no size.
Solution solve_in_order(const Problem& problem, const AnyData& data, const Choice& choice);

}  // namespace tally
