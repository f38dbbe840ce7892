// Maps a user's values onto the grid.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "datasets/formats/plain_number.hpp"
#include "datasets/formats/reject.hpp"
#include "variants/linear_binning/problem/catalogue.hpp"

namespace tally::linear_binning {

struct Range {
  double low = 0;
  double high = 0;

  static Range none() {
    return {std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  }

  // Parses the words of --range. Returns nothing for auto.
  static std::optional<Range> parse(const std::string& words) {
    if (words == "auto") return std::nullopt;
    const std::size_t space = std::min(words.find(' '), words.size());
    const auto low = datasets::parse_number(words.substr(0, space));
    const auto high = datasets::parse_number(words.substr(std::min(space + 1, words.size())));
    if (!low || !high || !std::isfinite(*low) || !std::isfinite(*high) || *low >= *high)
      datasets::reject("--range takes auto, or two finite numbers with LO below HI, not {}", excerpt(words));
    return Range{*low, *high};
  }

  void extend(Span<const double> values) {
    double least = low;
    double most = high;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (u64 i = 0; i < values.size(); ++i) {
      const double value = values[i] + values[i] * 0;  // infinity becomes NaN, which fails both tests
      least = value < least ? value : least;
      most = value > most ? value : most;
    }
    *this = {least, most};
  }

  // The finite extremes, or [0, 0] if there are none.
  static Range around(const std::vector<double>& values) {
    Range range = none();
    range.extend({values.data(), values.size()});
    return range.low <= range.high ? range : Range{};
  }

  // Whether values are already positions on the grid.
  bool is_grid(const Setup& setup) const { return low == 0 && high == setup.bins - 1; }

  // Returns a function that maps a value to its sample, or to -1 if it is out of range: otherwise rounding
  // could move it onto an end of the grid. It works in double, so that timestamps keep their digits.
  auto onto_grid(const Setup& setup) const {
    const bool shifts_only = low == high || is_grid(setup);
    const double scale = std::isinf(high - low) ? 0.5 : 1.0;
    const double width = shifts_only ? 1 : high * scale - low * scale;
    const double top = shifts_only ? 1 : setup.bins - 1;
    return [low = low, high = high, scale, width, top](double value) {
      // No branch, so that callers' loops vectorize.
      const double outside = (value < low ? 1.0 : 0.0) + (value > high ? 1.0 : 0.0);
      return static_cast<float>((value * scale - low * scale) / width * top * (1 - outside) - outside);
    };
  }

  // The inverse mapping. With long double, the products do not overflow and their rounding does not show.
  double position_of(u64 bin, const Setup& setup) const {
    const u64 last = setup.bins - 1;
    return static_cast<double>(
        (static_cast<long double>(low) * (last - bin) + static_cast<long double>(high) * bin) / last);
  }

  // The range travels from the reader to the printer in `Data::labels`.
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
