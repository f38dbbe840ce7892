// The denser table that `shared_fixed_point` uses for long grids. It holds only the low 32 bits of each bin's
// fixed-point weight, which is 256 samples' worth. From 2^15 up a float32 has only 8 bits of fraction, so two
// bins share a word there with no loss. Carries go to the output, except those of the first bins to overflow:
// these are the busiest, and their global atomics would set the speed, so a small cache counts them.
//
// Quantized samples often fall a power of two apart, so the table is padded against bank conflicts: about
// every 31 rows comes a gap. A sample adds to its bin's row and the next, so a gap belongs to the bin after
// it.
#pragma once

#include "variants/linear_binning/detail/fixed_point.cuh"

namespace tally::linear_binning {

// A `Windowed` table holds only the words from `first` on, and ignores weights for other words.
template <bool Windowed>
class WeightTable {
  static constexpr u32 cached_rows = 512;
  static constexpr u32 rows_per_1024_bins = 1057;

 public:
  static constexpr float rows_per_bin = rows_per_1024_bins / 1024.0F;

  // These follow the window: counts of carries, for the rows that are no bins and for the cache; the cache's
  // tags; and a word for each lane. Samples of other windows add zero to that, which is quicker than a
  // branch.
  static constexpr u32 spare_words = first_bin_row + 2 * cached_rows + warp_lanes;

  // Includes the bin above the top.
  static u32 words_for(u32 bins) { return half_of(row_of(bins), 0) / sizeof(u32) + 1; }

  __device__ WeightTable(u32 first, u32 words, OutputAdder adder)
      : first_(first), words_(words), start_(__cvta_generic_to_shared(shared_memory<u32>())), adder_(adder) {}

  __device__ static u32 copies() { return 1; }

  __device__ void add(RowAndFraction at) const {
    carry_if_wrapped(at.row, fixed_one - at.fraction, add_weight(at.row, fixed_one - at.fraction));
    carry_if_wrapped(at.row + 1, at.fraction, add_weight(at.row + 1, at.fraction));
  }

  // Issues all the atomics before using any result, so that their latencies overlap.
  __device__ void add(const RowAndFraction (&at)[4]) const {
    const auto weight_of = [&](u32 i, u32 side) {
      return side == 0 ? fixed_one - at[i].fraction : at[i].fraction;
    };
    u32 old[4][2];
    bool any[4] = {};
#pragma unroll
    for (u32 n = 0; n < 8; ++n)
      old[n / 2][n % 2] = add_weight(at[n / 2].row + n % 2, weight_of(n / 2, n % 2));
#pragma unroll
    for (u32 n = 0; n < 8; ++n)
      any[n / 2] |= wrapped(at[n / 2].row + n % 2, weight_of(n / 2, n % 2), old[n / 2][n % 2]);
    if (!(any[0] | any[1] | any[2] | any[3])) return;
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      if (!any[i]) continue;
#pragma unroll 1
      for (u32 side = 0; side < 2; ++side)
        carry_if_wrapped(at[i].row + side, weight_of(i, side), side == 0 ? old[i][0] : old[i][1]);
    }
  }

  // Runs are summed in registers while they stay in one bin. In the table they would send a carry to the same
  // global address every 256 samples, and those atomics would set the speed.
  __device__ void add_run(u32 row, u32 fractions) {
    if (first_ != 0) return;
    if (row != run_.row) {
      end_run();
      run_ = {row};
    }
    run_.count += warp_samples;
    run_.fractions += fractions;
  }

  // The whole block calls it, after synchronising.
  __device__ void merge(const HotBins& hot) const {
    const u32* const words = shared_memory<u32>();
    const auto weight_in = [&](u32 row) -> u64 {
      const u32 word = half_of(row, 0) / sizeof(u32) - first_;
      const u32 weight = word < words_ ? shifted_to_top(half_of(row, 0), words[word]) : 0;
      return row < first_paired ? weight : weight & 0xFFFF0000;
    };
    const auto first_bin_in = [](u32 word) {
      return bin_of(max(word < first_paired ? word : 2 * word - first_paired, first_bin_row));
    };
    // The window may end with the gap of the next one's first bin.
    const auto bins = static_cast<u32>(adder_.sums.bins.size());
    const u32 first = min(first_bin_in(first_), bins);
    adder_.merge(first, min(first_bin_in(first_ + words_) + 1, bins) - first, [&](u32 bin) {
      const bool has_gap = bin != 0 && row_of(bin - 1) != row_of(bin) - 1;
      return weight_in(row_of(bin)) + (has_gap ? weight_in(row_of(bin) - 1) : 0);
    });
    for (const u32 i : block_stride(cached_rows)) {
      if (tags()[i] != 0) add_carries(tags()[i], carries()[first_bin_row + i]);
    }
    if (first_ != 0) return;
    end_run();
    hot.merge([&](u32 row) { return u64{carries()[row]} << 32 | words[row]; },
              [&](u32 row, u64 weight) { adder_.add(bin_of(row), weight); });
  }

 private:
  // The first row that shares a word. It is even, and above bin 2^15, which gets finer fractions from below.
  static constexpr u32 first_paired = first_bin_row + 32 * rows_per_1024_bins + 2;

  TALLY_HOST_DEVICE static u32 row_of(u32 bin) { return first_bin_row + bin * rows_per_1024_bins / 1024; }
  __device__ static u32 bin_of(u32 row) {
    return ((row - first_bin_row) * 1024 + rows_per_1024_bins - 1) / rows_per_1024_bins;
  }

  // The address of a row's 16-bit half, in a table at `start`. A row with a whole word counts as its high
  // half.
  TALLY_HOST_DEVICE static u32 half_of(u32 row, u32 start) {
    return min(static_cast<int>(4 * row + 2 + start), static_cast<int>(2 * row + 2 * first_paired + start));
  }

  // Funnel shifts take this modulo 32, which gives 16 for a low half and 0 for a high one.
  __device__ static u32 shift_of(u32 half) { return 8 * half + 16; }
  __device__ static u32 shifted_to_top(u32 half, u32 word) {
    return __funnelshift_l(0, word, shift_of(half));
  }

  __device__ u32* carries() const { return shared_memory<u32>() + words_; }
  __device__ u32* tags() const { return carries() + first_bin_row + cached_rows; }

  __device__ u32 address_of(u32 row) const { return half_of(row, start_ - 4 * first_); }

  // Returns the word's old value. It computes with addresses, since an index would cost two more
  // instructions.
  __device__ u32 add_weight(u32 row, u32 weight) const {
    const bool mine = !Windowed || address_of(row) - start_ < 4 * words_;
    const u32 address =
        mine ? address_of(row) & ~3U : start_ + 4 * (words_ + spare_words - warp_lanes + lane_index());
    return atomicAdd(static_cast<u32*>(__cvta_shared_to_generic(address)),
                     mine ? __funnelshift_r(weight, 0, shift_of(address_of(row))) : 0);
  }

  __device__ bool wrapped(u32 row, u32 weight, u32 old) const {
    return shifted_to_top(address_of(row), old) + weight < weight;
  }

  __device__ void carry_if_wrapped(u32 row, u32 weight, u32 old) const {
    if (!wrapped(row, weight, old)) return;
    // The overflow of a low half may wrap the high half too.
    if (address_of(row) % 4 == 0 && old + (weight >> 16) < old) add_above(row, u64{1} << 32);
    u32 tag = 0;
    if (row >= first_bin_row) tag = atomicCAS(&tags()[row % cached_rows], 0, row);
    if (tag != 0 && tag != row) return add_carries(row, 1);
    atomicAdd(&carries()[row < first_bin_row ? row : first_bin_row + row % cached_rows], 1);
  }

  // A low half overflows into the next row's half, so that row is corrected too.
  __device__ void add_carries(u32 row, u64 count) const {
    adder_.add(bin_of(row), count << 32);
    if (half_of(row, 0) % 4 == 0) add_above(row, 0 - (count << 16));
  }

  __device__ void add_above(u32 row, u64 weight) const {
    if (bin_of(row + 1) < adder_.sums.bins.size()) adder_.add(bin_of(row + 1), weight);
  }

  __device__ void end_run() const {
    adder_.add(bin_of(run_.row), fixed_weight(run_.count, run_.fractions, 0));
    adder_.add(bin_of(run_.row) + 1, run_.fractions);
  }

  u32 first_;
  u32 words_;
  u32 start_;  // the shared-memory address
  OutputAdder adder_;
  struct {
    u32 row = 0;
    u32 count = 0;
    u64 fractions = 0;
  } run_;
};

}  // namespace tally::linear_binning
