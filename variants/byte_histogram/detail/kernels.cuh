// What the GPU variants share: reading the bytes at memory speed, and splitting a long input.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "harness/api/cuda/text.cuh"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// Calls `prepare()`, and then `add(byte)` for each of this thread's bytes. The whole block calls it.
template <int Vectors = vectors_in_flight, class Schedule, class Prepare, class Add>
__device__ void read_bytes(Bytes text, Schedule schedule, Prepare prepare, Add add) {
  read_array<uint4, Vectors>(text, schedule, prepare, [&](uint4 vector) { for_each_byte(vector, add); }, add);
}

// Calls `count(piece)` on pieces of at most `most` bytes.
template <class Count>
void for_each_piece(Bytes text, u64 most, Count count) {
  for (u64 first = 0; first < text.size(); first += most) count(text.slice(first, first + most));
}
// A piece of this size overflows neither a 32-bit counter nor the int size that CUB takes.
inline constexpr u64 max_int_bytes = u64{1} << 30;

}  // namespace tally::byte_histogram
