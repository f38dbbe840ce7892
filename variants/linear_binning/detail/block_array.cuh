// Privatization: one array of float weights per block, for `shared_private` and `block_tree`. Float atomics
// in shared memory are compare-and-swap loops, which retry on contention.
#pragma once

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {

// Includes one extra float, because a sample on the top point adds zero to the bin above it.
TALLY_HOST_DEVICE inline u32 block_array_bytes(Setup setup) {
  return static_cast<u32>(round_up((setup.bins + 1) * sizeof(float), 16));
}

// A block needs several samples per bin to repay clearing and merging its array.
inline Grid block_array_grid(const Residency& residency, Setup setup, u64 samples) {
  return residency.grid_for(samples, std::max<u64>(samples_per_step(residency), u64{2} * setup.bins));
}

// The whole block calls it. Fills shared_memory<float>(), and returns this thread's rejected count.
__device__ inline u64 fill_block_array(Span<const float> samples, Setup setup) {
  float* const weights = shared_memory<float>();
  const auto prepare = [&] {
    clear_shared_memory(block_array_bytes(setup));
    __syncthreads();
  };
  const u64 rejected = for_each_sample(samples, setup, prepare, [&](u32 bin, float fraction) {
    atomicAdd(&weights[bin], 1 - fraction);
    atomicAdd(&weights[bin + 1], fraction);
  });
  __syncthreads();
  return rejected;
}

}  // namespace tally::linear_binning
