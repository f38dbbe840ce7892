// Random numbers that are the same on every machine, compiler and thread count. Draw i depends on
// the seed and i alone, and the functions use only operations that IEEE 754 rounds one way, so
// files that include this are built with -ffp-contract=off.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "harness/api/types.hpp"

namespace tally::datasets {

namespace series {

// Coefficient k is 1 / (2k + 1), for atanh.
inline constexpr auto odd_reciprocals = [] {
  std::array<double, 8> terms{};
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = 1.0 / static_cast<double>(2 * k + 1);
  return terms;
}();

// Coefficient k is 1 / k!, for exp.
inline constexpr auto factorial_reciprocals = [] {
  std::array<double, 14> terms{1.0};
  for (std::size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / static_cast<double>(k);
  return terms;
}();

template <std::size_t N>
double polynomial(const std::array<double, N>& coefficients, double x) {
  double sum = 0;
  for (std::size_t k = N; k-- > 0;) sum = sum * x + coefficients[k];
  return sum;
}

}  // namespace series

// The natural logarithm of a positive normal number, to about 1e-13.
inline double portable_log(double x) {
  // Scale by a power of two into [sqrt(1/2), sqrt(2)), where the series is short.
  const i64 bits = std::bit_cast<i64>(x);
  const i64 exponent = (bits - std::bit_cast<i64>(std::numbers::sqrt2 / 2)) >> 52;
  const auto scaled = std::bit_cast<double>(bits - exponent * (i64{1} << 52));
  const double ratio = (scaled - 1) / (scaled + 1);
  return static_cast<double>(exponent) * std::numbers::ln2 +
         2 * ratio * series::polynomial(series::odd_reciprocals, ratio * ratio);
}

// e to the power x, for x in [0, 700], to about 1e-13.
inline double portable_exp(double x) {
  const auto exponent = static_cast<i64>(x * std::numbers::log2e);
  const double rest = x - static_cast<double>(exponent) * std::numbers::ln2;
  return series::polynomial(series::factorial_reciprocals, rest) *
         std::bit_cast<double>((exponent + 1023) << 52);
}

class Random {
 public:
  explicit constexpr Random(u64 seed) : key_(mix(seed)) {}

  // SplitMix64's output at position i.
  constexpr u64 bits(u64 i) const { return mix(key_ + (i + 1) * 0x9E3779B97F4A7C15); }

  // In [0, 1).
  constexpr double unit(u64 i) const {
    return static_cast<double>(static_cast<i64>(bits(i) >> 11)) * 0x1p-53;
  }

  // In [0, count), for a count of at most 2^32.
  constexpr u64 below(u64 count, u64 i) const { return (bits(i) >> 32) * count >> 32; }

  // Mean 0 and deviation 1, by the polar method, which needs no trigonometry.
  double normal(u64 i) const {
    for (u64 draw = bits(i);; draw = mix(draw + 1)) {
      const double a = static_cast<std::int32_t>(draw) * 0x1p-31;
      const double b = static_cast<std::int32_t>(draw >> 32) * 0x1p-31;
      const double square = a * a + b * b;
      if (square > 0 && square < 1) return a * std::sqrt(-2 * portable_log(square) / square);
    }
  }

 private:
  static constexpr u64 mix(u64 z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  u64 key_;
};

}  // namespace tally::datasets
