// For the kernels of `shared_fixed_point`: converting samples to fixed point, and adding to the output.
#pragma once

#include "variants/linear_binning/detail/fixed_point.hpp"
#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {

inline constexpr u32 block_threads = 1024;  // one block fills a multiprocessor, so few tables are merged
inline constexpr u32 warp_samples = 4 * warp_lanes;

// Adds fixed-point weights, in two's complement, to the output. Below 2^29 samples every sum fits a double's
// 53 bits, so double atomics are exact. For longer inputs the output holds integers until the last kernel.
struct OutputAdder {
  static constexpr u64 max_exact_samples = u64{1} << (53 - fraction_bits);

  Sums sums;
  bool as_integers;

  __device__ void add(u32 bin, u64 weight) const {
    if (weight == 0) return;  // this also skips the bin above the top, whose weight is always zero
    if (as_integers) {
      atomic_add(reinterpret_cast<u64*>(&sums.bins[bin]), weight);
    } else {
      atomicAdd(&sums.bins[bin], from_fixed(weight));
    }
  }

  // The whole block calls it. Blocks start at different bins, so that their atomics do not contend.
  template <class Weight>
  __device__ void merge(u32 first, u32 count, const Weight& weight_of) const {
    const u32 start = blockIdx.x * (count / warp_lanes) / gridDim.x * warp_lanes;
    for (const u32 step : block_stride(count)) {
      const u32 bin = first + (step < count - start ? start + step : count - 1 - step);
      add(bin, weight_of(bin));
    }
  }
};

struct BinAndFraction {
  u32 bin;
  u32 fraction;
};

// Adding 2^23 and rounding down leaves the floor in the low bits, which saves two slow conversions. It is
// valid below 2^23, which is far more bins than shared memory can hold.
__device__ inline BinAndFraction split_sample(float sample) {
  const float shifted = __fadd_rd(sample, 0x1p23F);
  return {__float_as_uint(shifted) - __float_as_uint(0x1p23F),
          __float2uint_rn((sample - (shifted - 0x1p23F)) * fixed_one)};
}

// Whether the warp's samples are all on the grid. It is false for -0.0, which then takes the slow path.
__device__ inline bool all_on_grid(float4 v, float top) {
  const u32 highest =
      max(max(__float_as_uint(v.x), __float_as_uint(v.y)), max(__float_as_uint(v.z), __float_as_uint(v.w)));
  return __all_sync(all_lanes, highest <= __float_as_uint(top)) != 0;
}

// Whether the warp's samples share one bin, as sorted or repeated values do. One lane can then add for all.
__device__ inline bool all_in_one_bin(const BinAndFraction (&at)[4]) {
  const u32 first = __shfl_sync(all_lanes, at[0].bin, 0);
  const u32 differences =
      (at[0].bin ^ first) | (at[1].bin ^ first) | (at[2].bin ^ first) | (at[3].bin ^ first);
  return __all_sync(all_lanes, differences == 0) != 0;
}

__device__ inline u32 sum_of_fractions(const BinAndFraction (&at)[4]) {
  return warp_sum(at[0].fraction + at[1].fraction + at[2].fraction + at[3].fraction);  // below 2^31
}

// Calls `prepare()`, and then passes each sample that is on the grid to one of three functions:
//   on_run(bin, fractions)       from a whole warp, whose `warp_samples` samples are all in one bin
//   on_four(BinAndFraction[4])   from a whole warp, whose samples are in several bins
//   on_one(BinAndFraction)       from a single thread
// Returns how many of this thread's samples were rejected.
template <class Schedule, class Prepare, class OnRun, class OnFour, class OnOne>
__device__ u32 read_fixed_point(Span<const float> samples, float top, Schedule schedule, Prepare prepare,
                                OnRun on_run, OnFour on_four, OnOne on_one) {
  u32 rejected = 0;
  const auto one = [&](float sample) {
    if (on_grid(sample, top)) {
      on_one(split_sample(sample));
    } else {
      ++rejected;
    }
  };
  const auto four = [&](float4 v) {
    if (!all_on_grid(v, top)) return for_each_of(v, one);
    const BinAndFraction at[4] = {split_sample(v.x), split_sample(v.y), split_sample(v.z), split_sample(v.w)};
    if (all_in_one_bin(at)) return on_run(at[0].bin, sum_of_fractions(at));
    on_four(at);
  };
  read_array<float4>(samples, schedule, prepare, four, one);
  return rejected;
}

}  // namespace tally::linear_binning
