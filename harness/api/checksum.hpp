#pragma once

#include "harness/api/span.hpp"

namespace tally {

// XXH3 of each 16 MiB of host memory, then of those hashes, so that threads can share the work
// and their number does not matter.
u64 checksum(Span<const std::byte> bytes, u64 seed = 0);

}  // namespace tally
