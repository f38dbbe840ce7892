// For the kernels of `shared_fixed_point`: converting samples to fixed point, and adding to the output.
#pragma once

#include "variants/linear_binning/detail/fixed_point.hpp"
#include "variants/linear_binning/detail/hot_bins.cuh"
#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {

inline constexpr u32 block_threads = 1024;  // one block fills a multiprocessor, so few tables are merged
static_assert(block_threads == hot_rows);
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

struct RowAndFraction {
  u32 row;  // of the table; see hot_bins.cuh
  u32 fraction;
};

// Adding 2^23 and rounding down leaves the floor in the low bits, which saves two slow conversions. It is
// valid below 2^23, which is far more bins than shared memory can hold.
__device__ inline RowAndFraction split_sample(float sample, float rows_per_bin) {
  const float shifted = __fadd_rd(sample, 0x1p23F);
  const float bin = shifted - 0x1p23F;
  const float row = rows_per_bin == 1 ? shifted : __fmaf_rd(bin, rows_per_bin, 0x1p23F);
  return {__float_as_uint(row) - __float_as_uint(0x1p23F) + first_bin_row,
          __float2uint_rn((sample - bin) * fixed_one)};
}

// Whether the warp's samples are all on the grid. It is false for -0.0, which then takes the slow path.
__device__ inline bool all_on_grid(float4 v, float top) {
  const u32 highest =
      max(max(__float_as_uint(v.x), __float_as_uint(v.y)), max(__float_as_uint(v.z), __float_as_uint(v.w)));
  return __all_sync(all_lanes, highest <= __float_as_uint(top)) != 0;
}

// Whether the warp's samples share one row, as sorted or repeated values do. One lane can then add for all.
__device__ inline bool all_in_one_row(const RowAndFraction (&at)[4]) {
  // The vote comes first, since a shuffle would take a turn of the shared-memory pipeline.
  const u32 differences = (at[1].row ^ at[0].row) | (at[2].row ^ at[0].row) | (at[3].row ^ at[0].row);
  return __all_sync(all_lanes, differences == 0) != 0 &&
         __all_sync(all_lanes, __shfl_sync(all_lanes, at[0].row, 0) == at[0].row) != 0;
}

// Adds a block's share of the samples to a table, and returns how many of this thread's were rejected. It
// first calls `clear()`, chooses the hot bins and synchronises the block. A table has `rows_per_bin`,
// `copies()`, and:
//   add_run(row, fractions)   from one lane, for a warp whose `warp_samples` samples are all in one row
//   add(RowAndFraction[4])    from a whole warp
//   add(RowAndFraction)       from a single thread
template <int Vectors, class Schedule, class Clear, class Table>
__device__ u32 add_samples(Span<const float> samples, float top, Schedule schedule, const Clear& clear,
                           HotBins& hot, Table& table) {
  const auto split = [](float sample) { return split_sample(sample, Table::rows_per_bin); };
  const auto prepare = [&] {
    clear();
    // Choosing takes about a microsecond, which a short share would not win back.
    constexpr u64 min_share = 1 << 16;
    if (samples.size() < min_share * table.copies() * schedule.readers.count) return __syncthreads();
    const auto sampled_row = [&] {
      // All blocks take the same samples, since the windows of a table must agree on the hot bins.
      const u32 seed = (threadIdx.x + 1) * 0x9E3779B1;
      const float sample = samples[__umulhi((seed ^ seed >> 15) * 0x85EBCA6B, samples.size())];
      return on_grid(sample, top) ? split(sample).row : 0;
    };
    hot.choose(sampled_row, table.copies());
  };
  u32 rejected = 0;
  const auto checked = [&](float sample) {
    rejected += on_grid(sample, top) ? 0 : 1;
    return on_grid(sample, top) ? split(sample) : RowAndFraction{rejected_row(), 0};
  };
  const auto four = [&](float4 v) {
    RowAndFraction at[4] = {split(v.x), split(v.y), split(v.z), split(v.w)};
    if (!all_on_grid(v, top)) {
      int i = 0;
      for_each_of(v, [&](float sample) { at[i++] = checked(sample); });
    } else if (all_in_one_row(at)) {
      const u32 fractions = warp_sum(at[0].fraction + at[1].fraction + at[2].fraction + at[3].fraction);
      if (lane_index() == 0) table.add_run(at[0].row, fractions);  // they are below 2^31
      return;
    }
    if (hot.any()) {
#pragma unroll
      for (RowAndFraction& one : at) one.row = hot.copy_of(one.row);
    }
    table.add(at);
  };
  read_array<float4, Vectors>(samples, schedule, prepare, four,
                              [&](float sample) { table.add(checked(sample)); });
  return rejected;
}

}  // namespace tally::linear_binning
