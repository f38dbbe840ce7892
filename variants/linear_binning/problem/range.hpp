// Maps a user's values onto the grid.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "datasets/tables/numbers.hpp"
#include "variants/linear_binning/problem/catalogue.hpp"

namespace tally::linear_binning {

struct Range {
  double low = 0;
  double high = 0;

  static Range none() {
    return {std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  }

  void take_in(Span<const double> values) {
    double least = low;
    double most = high;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (u64 i = 0; i < values.size(); ++i) {
      const double value = values[i] + values[i] * 0;  // NaN if it is infinite, and so neither less nor more
      least = value < least ? value : least;
      most = value > most ? value : most;
    }
    *this = {least, most};
  }

  // The finite extremes, or [0, 0] if there are none.
  static Range around(const std::vector<double>& values) {
    Range range = none();
    range.take_in({values.data(), values.size()});
    return range.low <= range.high ? range : Range{};
  }

  // Whether values are grid positions as they are.
  bool is_grid(const Setup& setup) const { return low == 0 && high == setup.bins - 1; }

  // A function from a value to its sample. It works in double, so that large values such as timestamps keep
  // their digits until the one rounding, which must not bring a value from outside onto an end of the grid.
  auto onto_grid(const Setup& setup) const {
    const bool shifts_only = low == high || is_grid(setup);
    const double scale = std::isinf(high - low) ? 0.5 : 1.0;
    const double width = shifts_only ? 1 : high * scale - low * scale;
    const double top = shifts_only ? 1 : setup.bins - 1;
    return [low = low, high = high, scale, width, top](double value) {
      const double outside =
          (value < low ? 1.0 : 0.0) + (value > high ? 1.0 : 0.0);  // no branch, for vectors
      return static_cast<float>((value * scale - low * scale) / width * top * (1 - outside) - outside);
    };
  }

  // The reverse. In long double, the products neither overflow nor show their rounding.
  double position_of(u64 bin, const Setup& setup) const {
    const u64 last = setup.bins - 1;
    return static_cast<double>(
        (static_cast<long double>(low) * (last - bin) + static_cast<long double>(high) * bin) / last);
  }

  // `Data::labels` names a user's first and last bin by their positions.
  std::shared_ptr<const std::vector<std::string>> as_labels() const {
    return std::make_shared<const std::vector<std::string>>(
        std::vector{fmt::to_string(low), fmt::to_string(high)});
  }
  static Range of(const Data& data) {
    if (!data.labels) return {0, data.setup.top()};
    return {*datasets::parse_number(data.labels->front()), *datasets::parse_number(data.labels->back())};
  }
};

}  // namespace tally::linear_binning
