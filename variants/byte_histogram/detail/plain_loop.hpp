// The loop that `serial` runs once and `openmp` runs on every thread.
#pragma once

#include <cstring>

#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// Bytes are loaded eight at a time. Many virtual machines disable speculative store bypass, and there each
// one-byte load would wait for the increment before it.
inline void add_bytes(Bytes text, u64* counts) {
  u64 i = 0;
  for (u64 eight = 0; i + sizeof eight <= text.size(); i += sizeof eight) {
    std::memcpy(&eight, &text[i], sizeof eight);
#pragma GCC unroll 8
    for (int shift = 0; shift < 64; shift += 8) ++counts[eight >> shift & 0xFF];
  }
  for (; i < text.size(); ++i) ++counts[text[i]];
}

// Adds one thread's counts to the output. The critical section has a name because all unnamed ones share one
// lock, which the library's caller may hold.
inline void add_to_output(const Result& mine, Output& output) {
#pragma omp critical(tally_counts)
  for (u32 value = 0; value < byte_values; ++value) output.counts[value] += mine[value];
}

}  // namespace tally::byte_histogram
