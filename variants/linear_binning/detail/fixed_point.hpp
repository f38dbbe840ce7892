// Fractions as whole numbers of 2^-24. Integer sums are the same in any order, which floats' are not.
// From 0.5 up a float32 has no finer bits, and below that rounding moves a sample by at most 3e-8.
#pragma once

#include "harness/api/types.hpp"

namespace tally::linear_binning {

inline constexpr u32 fraction_bits = 24;
inline constexpr u32 fixed_one = 1U << fraction_bits;  // a fraction is always less than this

// Signed, which x86 converts in one instruction.
TALLY_HOST_DEVICE inline double from_fixed(u64 weight) {
  return static_cast<double>(static_cast<i64>(weight)) / fixed_one;
}

// A bin's weight: its own samples less their fractions, and the fractions from the bin below.
TALLY_HOST_DEVICE inline u64 fixed_weight(u64 count, u64 fractions, u64 fractions_below) {
  return (count << fraction_bits) - fractions + fractions_below;
}

}  // namespace tally::linear_binning
