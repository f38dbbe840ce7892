// Pieces that the GPU variants share.
#pragma once

#include "harness/api/cuda/prepare.cuh"
#include "harness/api/cuda/text.cuh"
#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {

// Queues the answer for a text with no match, or for an empty needle. Returns how many offsets are left
// to try.
inline u64 begin_search(Bytes text, Bytes needle, Output& output, Stream stream) {
  reset(output.offset.span(), needle.empty() ? 0 : not_found, stream);
  return needle.empty() ? 0 : count_starts(text, needle);
}

// The whole warp calls it, and every lane gets the lowest value.
__device__ inline u64 warp_min(u64 value) {
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2)
    value = min(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
}

// Whether a match before `start` is known. The whole block calls it, and it synchronises the block.
__device__ inline bool found_before(const u64* lowest, u64 start) {
  return __syncthreads_or(threadIdx.x == 0 && load_fresh(lowest) < start ? 1 : 0) != 0;
}

}  // namespace tally::find_first
