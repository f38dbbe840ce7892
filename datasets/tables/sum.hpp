// The sum of a column's values, and whether a printed total equals it within rounding.
#pragma once

#include <cmath>

#include "harness/api/types.hpp"

namespace tally::datasets {

// Half a unit of the last decimal place. A whole number is taken as exact.
inline double rounding_of(double value) {
  for (int decimals = 0; decimals <= 8; ++decimals) {
    const double scaled = value * std::pow(10, decimals);
    if (std::abs(scaled - std::round(scaled)) < 1e-6) return decimals == 0 ? 0 : std::pow(10, -decimals) / 2;
  }
  return 0;
}

struct Sum {
  long double value = 0;
  double tolerance = 0;  // from the rounding of its terms
  u64 terms = 0;
  u64 positive_terms = 0;
  bool has_negative = false;

  void add(double term) {
    constexpr u64 max_rounded_terms = 10'000;  // beyond that, rounding errors mostly cancel
    if (std::isnan(term)) return;
    value += term;
    positive_terms += term > 0 ? 1 : 0;
    has_negative |= term < 0;
    tolerance += std::abs(term) * 1e-12 + (terms++ < max_rounded_terms ? rounding_of(term) : 0);
  }

  bool matches(double total, bool as_mean = false) const {
    const double count = as_mean ? static_cast<double>(terms) : 1;
    return terms != 0 &&
           (std::isnan(total) || std::abs(value / count - total) <= tolerance / count + rounding_of(total));
  }
  bool is_sum_of_several(double total) const { return terms > 1 && !std::isnan(total) && matches(total); }
  // Sums of few, signed or coarsely rounded samples often match by chance.
  bool matches_beyond_chance(double total) const {
    return positive_terms > 2 && !has_negative && std::abs(value - total) < total / 100 && matches(total);
  }
};

}  // namespace tally::datasets
