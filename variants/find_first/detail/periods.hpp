// A periodic needle, such as a row of dashes, passes any probes in a text that nearly has its period. But it
// can match only where the text keeps that period for the needle's whole length, and SIMD finds such places.
#pragma once

#include "variants/find_first/contract.hpp"

namespace tally::find_first {

// The smallest shift at which the needle matches itself, or its length if there is none. It is not empty.
u64 shortest_period(Bytes needle);

// Returns the start of the first `length` bytes that have this period. It may return an earlier offset if
// they would end in the text's last 64 bytes. Needs period <= length <= text.size().
u64 skip_broken_periods(Bytes text, u64 period, u64 length);

}  // namespace tally::find_first
