// The loop that `serial` runs once and `openmp` runs on every thread.
#pragma once

#include <cstring>

#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// Bytes are loaded eight at a time. On hosts that forbid a load to pass an earlier store with an
// unknown address, as many virtual machines do, each would otherwise wait for the one before.
inline void add_bytes(Bytes text, u64* counts) {
  u64 i = 0;
  for (u64 eight = 0; i + sizeof eight <= text.size(); i += sizeof eight) {
    std::memcpy(&eight, &text[i], sizeof eight);
#pragma GCC unroll 8
    for (int shift = 0; shift < 64; shift += 8) ++counts[eight >> shift & 0xFF];
  }
  for (; i < text.size(); ++i) ++counts[text[i]];
}

// Adds one thread's counts to the output, which other threads may be adding to. The lock has a name because
// all unnamed ones are one lock, which the caller may hold.
inline void add_to_output(const Result& mine, Output& output) {
#pragma omp critical(tally_counts)
  for (u32 value = 0; value < byte_values; ++value) output.counts[value] += mine[value];
}

}  // namespace tally::byte_histogram
