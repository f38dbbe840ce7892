#pragma once

#include "harness/solve/choice.hpp"

namespace tally {

// Streams `data.reader`, which has a size, by whichever feed and champion prove quickest on it.
Solution solve_file(const Problem& problem, const AnyData& data, const Choice& choice);

}  // namespace tally
