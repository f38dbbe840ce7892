// Maps a user's values onto the grid.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

struct Range {
  double low = 0;
  double high = 0;

  static Range none() {
    return {std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  }

  template <class Values>
  void take_in(const Values& values) {
    Range range = *this;
    for (const double value : values) {
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    *this = range;
  }

  // The finite extremes, or [0, 0] if there are none.
  template <class Values>
  static Range around(const Values& values) {
    Range range = none();
    range.take_in(values);
    return range.low <= range.high ? range : Range{};
  }

  // In double, so that large values such as timestamps keep their digits until the one rounding.
  float onto_grid(double value, const Setup& setup) const {
    if (low == high) return static_cast<float>(value - low);  // 0, or not finite
    const double scale = std::isinf(high - low) ? 0.5 : 1.0;
    return static_cast<float>((value * scale - low * scale) / (high * scale - low * scale) *
                              (setup.bins - 1));
  }
};

}  // namespace tally::linear_binning
