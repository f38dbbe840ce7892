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

// One word per bin, and a last one that counts rejected samples.
struct PackedTable {
  u64* words;     // private to this thread
  Spill* spills;  // shared: a word that would overflow is emptied into these

  [[gnu::always_inline]] void add(u32 bin, u64 addend) const {
    if (__builtin_add_overflow(words[bin], addend, &words[bin])) [[unlikely]]
      spill(words[bin], spills[bin], addend);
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
