// Fixed point: fractions as multiples of 2^-24. Unlike float sums, integer sums are the same in any order.
// From 0.5 up a float32 has no finer bits, and below that rounding moves a sample by at most 3e-8.
#pragma once

#include "harness/api/types.hpp"

namespace tally::linear_binning {

inline constexpr u32 fraction_bits = 24;
inline constexpr u32 fixed_one = 1U << fraction_bits;  // a fraction is always less than this

// It converts as a signed integer, which takes one instruction on x86.
TALLY_HOST_DEVICE inline double from_fixed(u64 weight) {
  return static_cast<double>(static_cast<i64>(weight)) / fixed_one;
}

// A bin's weight: its own samples, minus their fractions, plus the fractions from the bin below.
TALLY_HOST_DEVICE inline u64 fixed_weight(u64 count, u64 fractions, u64 fractions_below) {
  return (count << fraction_bits) - fractions + fractions_below;
}

}  // namespace tally::linear_binning
