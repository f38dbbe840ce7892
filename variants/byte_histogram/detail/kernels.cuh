// Pieces that the GPU variants share.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "harness/api/cuda/text.cuh"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// The whole block calls it. Calls `prepare()`, and then `add(byte)` for this thread's bytes.
template <class Schedule, class Prepare, class Add>
__device__ void read_bytes(Bytes text, Schedule schedule, Prepare prepare, Add add) {
  read_array<uint4>(text, schedule, prepare, [&](uint4 vector) { for_each_byte(vector, add); }, add);
}

// Calls `count(piece)` on pieces that 32-bit counts, and a library's int sizes, can hold.
template <class Count>
void for_each_piece(Bytes text, u64 most, Count count) {
  for (u64 first = 0; first < text.size(); first += most) count(text.slice(first, first + most));
}
inline constexpr u64 most_for_int = u64{1} << 30;

}  // namespace tally::byte_histogram
