// An array of float weights for each block, in shared memory: the first half of `shared_private`
// and of `block_tree`. Float atomics there are compare-and-swap loops, which retry on every clash.
#pragma once

#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {

// One float more than there are bins, for the zero that the top point adds above itself.
TALLY_HOST_DEVICE inline u32 block_array_bytes(Setup setup) {
  return static_cast<u32>(round_up((setup.bins + 1) * sizeof(float), 16));
}

// A block repays clearing and merging its array only with several samples a bin.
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
