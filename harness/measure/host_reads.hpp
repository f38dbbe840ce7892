#pragma once

#include "harness/api/span.hpp"

namespace tally {

// Reads whole pages with the CPU's widest vectors, in one of `host_read_loops` access patterns. The last
// pattern is that of `for_each_line`.
inline constexpr int host_read_loops = 7;
void read_host_memory(Span<const std::byte> bytes, int loop, int threads);

// The instruction set that Highway picks on this CPU.
const char* best_vector_target();

}  // namespace tally
