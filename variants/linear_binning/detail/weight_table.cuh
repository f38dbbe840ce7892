// The denser table that `shared_fixed_point` uses for long grids. It holds only the low 32 bits of each bin's
// fixed-point weight, which is 256 samples' worth, and carries go straight to the output. From 2^15 up a
// float32 has only 8 bits of fraction, so two bins share a word there with no loss.
#pragma once

#include "variants/linear_binning/detail/fixed_point.cuh"

namespace tally::linear_binning {

// A `Windowed` table holds only the words from `first` on, and ignores weights for other words.
template <bool Windowed>
class WeightTable {
 public:
  // These follow the window. Samples of other windows add zero to them, which is quicker than a branch.
  static constexpr u32 spare_words = warp_lanes;

  // Includes the bin above the top.
  static u32 words_for(u32 bins) { return half_word_of(bins) / 2 + 1; }

  __device__ WeightTable(u32 first, u32 words, OutputAdder adder)
      : first_(first), words_(words), adder_(adder) {}

  // Returns the word's old value, for wrapped() and carry_if_wrapped().
  __device__ u32 add(u32 bin, u32 weight) const {
    const u32 word = half_word_of(bin) / 2 - first_;
    const bool mine = !Windowed || word < words_;
    return atomicAdd(shared_memory<u32>() + (mine ? word : words_ + lane_index()),
                     mine ? __funnelshift_r(weight, 0, shift_of(bin)) : 0);
  }

  __device__ static bool wrapped(u32 bin, u32 weight, u32 old) {
    return shifted_to_top(bin, old) + weight < weight;
  }

  // Call it after add(). A low half overflows into the next bin's half, so that bin is corrected too.
  __device__ void carry_if_wrapped(u32 bin, u32 weight, u32 old) const {
    constexpr u64 wrap = u64{1} << 32;
    if (!wrapped(bin, weight, old)) return;
    adder_.add(bin, wrap);
    if (half_word_of(bin) % 2 == 0 && bin + 1 < adder_.sums.bins.size())
      adder_.add(bin + 1, (old + (weight >> 16) < old ? wrap : 0) - (1U << 16));
  }

  // The whole block calls it, after synchronising.
  __device__ void merge() const {
    const auto bins = static_cast<u32>(adder_.sums.bins.size());
    const u32 first = min(first_bin_in(first_), bins);
    adder_.merge(first, min(first_bin_in(first_ + words_), bins) - first, [&](u32 bin) {
      const u32 weight = shifted_to_top(bin, shared_memory<u32>()[half_word_of(bin) / 2 - first_]);
      return bin < first_paired ? weight : weight & 0xFFFF0000;
    });
  }

 private:
  // The first bin that shares a word. It is even, and above 2^15, which gets finer fractions from below.
  static constexpr u32 first_paired = (1U << 15) + 2;

  // A bin's index in 16-bit halves. A bin that has a whole word counts as its high half.
  TALLY_HOST_DEVICE static u32 half_word_of(u32 bin) { return min(2 * bin + 1, bin + first_paired); }
  __device__ static u32 first_bin_in(u32 word) {
    return word < first_paired ? word : 2 * word - first_paired;
  }

  // Funnel shifts take this modulo 32, which gives 16 for a low half and 0 for a high one.
  __device__ static u32 shift_of(u32 bin) { return 16 * half_word_of(bin) + 16; }
  __device__ static u32 shifted_to_top(u32 bin, u32 word) { return __funnelshift_l(0, word, shift_of(bin)); }

  u32 first_;
  u32 words_;
  OutputAdder adder_;
};

}  // namespace tally::linear_binning
