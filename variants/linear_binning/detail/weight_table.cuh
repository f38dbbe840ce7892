// The table of `shared_fixed_point` for long grids. It holds only the low bits of each bin's weight, 256
// samples' worth, and carries go straight to the output. From 2^15 up a float32 has just 8 bits of fraction,
// so there two bins share a word, and nothing is lost.
#pragma once

#include "variants/linear_binning/detail/fixed_samples.cuh"

namespace tally::linear_binning {

// The words from `first` on of the whole table, if it is `Windowed`. It ignores weights for other words.
template <bool Windowed>
class WeightTable {
 public:
  // After a window. Other windows' samples add zero to them, which is quicker than a branch.
  static constexpr u32 spare_words = warp_lanes;

  // With room for the bin above the top.
  static u32 words_for(u32 bins) { return half_of(bins) / 2 + 1; }

  __device__ WeightTable(u32 first, u32 words, Total total) : first_(first), words_(words), total_(total) {}

  // Returns the word as it was, for wrapped() and settle().
  __device__ u32 add(u32 bin, u32 weight) const {
    const u32 word = half_of(bin) / 2 - first_;
    const bool mine = !Windowed || word < words_;
    return atomicAdd(shared_memory<u32>() + (mine ? word : words_ + lane_index()),
                     mine ? __funnelshift_r(weight, 0, shift_of(bin)) : 0);
  }

  __device__ static bool wrapped(u32 bin, u32 weight, u32 old) { return raised(bin, old) + weight < weight; }

  // After add(). A low half carries into its neighbour, which must give that back, and may wrap in turn.
  __device__ void settle(u32 bin, u32 weight, u32 old) const {
    constexpr u64 wrap = u64{1} << 32;
    if (!wrapped(bin, weight, old)) return;
    total_.add(bin, wrap);
    if (half_of(bin) % 2 == 0 && bin + 1 < total_.sums.bins.size())
      total_.add(bin + 1, (old + (weight >> 16) < old ? wrap : 0) - (1U << 16));
  }

  // The whole block calls it, after synchronising.
  __device__ void merge() const {
    const auto bins = static_cast<u32>(total_.sums.bins.size());
    const u32 first = min(first_bin_in(first_), bins);
    total_.merge(first, min(first_bin_in(first_ + words_), bins) - first, [&](u32 bin) {
      const u32 weight = raised(bin, shared_memory<u32>()[half_of(bin) / 2 - first_]);
      return bin < first_paired ? weight : weight & 0xFFFF0000;
    });
  }

 private:
  // Even, and past bin 2^15, which also gets weight from the finer samples below it.
  static constexpr u32 first_paired = (1U << 15) + 2;

  // Counts halves of words. A bin with a word to itself is in the high one.
  TALLY_HOST_DEVICE static u32 half_of(u32 bin) { return min(2 * bin + 1, bin + first_paired); }
  __device__ static u32 first_bin_in(u32 word) {
    return word < first_paired ? word : 2 * word - first_paired;
  }

  // Modulo 32, as funnel shifts take it: 16 for a low half, else 0.
  __device__ static u32 shift_of(u32 bin) { return 16 * half_of(bin) + 16; }
  __device__ static u32 raised(u32 bin, u32 word) { return __funnelshift_l(0, word, shift_of(bin)); }

  u32 first_;
  u32 words_;
  Total total_;
};

}  // namespace tally::linear_binning
