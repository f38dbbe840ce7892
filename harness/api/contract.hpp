// The types that a problem's contract is written in. docs/harness.md lists the contract's members.
#pragma once

#include <string>
#include <tuple>

#include "harness/api/editor.hpp"
#include "harness/api/fields.hpp"
#include "harness/api/variant.hpp"

namespace tally {

// Where to end one piece of a longer input, in items.
struct Cut {
  u64 take = 0;     // the piece is the window's first `take` items
  u64 advance = 0;  // the next window starts here: less than `take` for overlap, 0 to ask for more
  u64 note = 0;     // for the merge, which does not see the input: a word that the cut splits, say
};

// How far an answer is from the reference.
struct Difference {
  double error = 0;               // infinite where no tolerance applies
  std::string where;              // the first element that is too far off, with both values
  bool float32_explains = false;  // rounding float32 sums could do this much harm
};

}  // namespace tally
