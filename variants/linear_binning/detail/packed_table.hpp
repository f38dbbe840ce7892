// The table of `packed_fixed_point`: a count and a sum of fractions in each 64-bit word.
#pragma once

#include <atomic>

#include "harness/api/types.hpp"

namespace tally::linear_binning {

// The count has the top 20 bits. Fewer than 2^20 fractions fit in the other 44, so only the count
// can overflow, and the processor's carry flag says when.
inline constexpr u64 one_sample = u64{1} << 44;
constexpr u64 count_of(u64 word) { return word / one_sample; }
constexpr u64 fractions_of(u64 word) { return word % one_sample; }

struct Spill {
  u64 count;
  u64 fractions;
};

// Where a bin's word lies. Quantized samples on a long grid are often a power of two apart, and their words
// would then compete for a few cache sets. So a cache line of padding follows every 2^9 bins, and every 2^15.
inline constexpr int near_padding = 9;
inline constexpr int far_padding = 15;
inline constexpr int padding_bits = 3;
constexpr u64 place_of(u64 bin) {
  return bin + (((bin >> near_padding) + (bin >> far_padding)) << padding_bits);
}

// One word per bin, and a last one that counts rejected samples. Both arrays are indexed by place.
struct PackedTable {
  u64* words;     // private to this thread
  Spill* spills;  // shared: a word that would overflow is emptied into these

  [[gnu::always_inline]] void add(u32 place, u64 addend) const {
    if (__builtin_add_overflow(words[place], addend, &words[place])) [[unlikely]]
      spill(words[place], spills[place], addend);
  }

 private:
  [[gnu::cold, gnu::noinline]] static void spill(u64& word, Spill& spilled, u64 addend) {
    const u64 full = word - addend;
    word = addend;
    std::atomic_ref(spilled.count) += count_of(full);
    std::atomic_ref(spilled.fractions) += fractions_of(full);
  }
};

}  // namespace tally::linear_binning
