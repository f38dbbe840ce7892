// A needle that repeats itself, such as a row of dashes, gets past any probes in a text that nearly does.
// But it can only lie where the text keeps up its period for as long, and vectors find such places.
#pragma once

#include "variants/find_first/contract.hpp"

namespace tally::find_first {

// The least shift after which the needle agrees with itself; its length if there is none. It is not empty.
u64 shortest_period(Bytes needle);

// No `length` bytes that have this period start before the result. It is the first place where some do,
// unless they would end in the text's last line. Needs period <= length <= text.size().
u64 skip_broken_periods(Bytes text, u64 period, u64 length);

}  // namespace tally::find_first
