// Pieces that the GPU variants share: reading samples, and clearing the output.
#pragma once

#include "harness/api/cuda/launch.cuh"
#include "harness/api/cuda/loads.cuh"
#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

// A view of an Output that a kernel can take by value.
struct Sums {
  Span<double> bins;
  u64* rejected;

  explicit Sums(Output& output) : bins(output.bins.span()), rejected(output.rejected.data()) {}
};

template <class Visit>
__device__ void for_each_of(float4 samples, const Visit& visit) {
  visit(samples.x);
  visit(samples.y);
  visit(samples.z);
  visit(samples.w);
}

// The whole block calls it. Calls `prepare()`, and then `add(bin, fraction)` for this thread's
// samples on the grid, and returns how many were not. The top point has its own bin and fraction 0.
template <class Prepare, class Add>
__device__ u64 for_each_sample(Span<const float> samples, Setup setup, Prepare prepare, Add add) {
  const float top = setup.top();
  u64 rejected = 0;
  const auto one = [&](float sample) {
    if (on_grid(sample, top)) {
      const float below = truncf(sample);
      add(static_cast<u32>(sample), sample - below);
    } else {
      ++rejected;
    }
  };
  read_array<float4>(
      samples, InTurn{whole_grid()}, prepare, [&](float4 four) { for_each_of(four, one); }, one);
  return rejected;
}

// The samples that one block reads in one step of read_array().
inline u64 samples_per_step(const Residency& residency) {
  return u64{residency.threads} * vectors_in_flight * 4;
}

// Zeroes the output, and an optional scratch array.
static __global__ void clear(Sums sums, Span<u32> scratch) {
  let_next_kernel_start();
  for (const u64 bin : grid_stride(sums.bins.size())) sums.bins[bin] = 0;
  for (const u64 i : grid_stride(scratch.size())) scratch[i] = 0;
  if (thread_index() == 0) *sums.rejected = 0;
}

inline void clear_output(Sums sums, Stream stream, Span<u32> scratch = {}) {
  launch(clear, grid_over(ceil_div(std::max(sums.bins.size(), scratch.size()), 4)), stream, sums, scratch);
}

}  // namespace tally::linear_binning
