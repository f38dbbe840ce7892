// A number as people write it: "$1,234.50", "1 234,5 €", "(12.5%)".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tally::datasets {

// Its value if the decimal mark is a point, and if it is a comma. "1,234" has both, and they differ;
// what is no number has neither. A value may be infinite, and is not yet divided for its %.
struct WrittenNumber {
  std::optional<double> with_point;
  std::optional<double> with_comma;
  bool percent = false;
  std::string_view currency;

  // The decimal mark that it proves, or 0.
  char mark() const {
    return with_point.has_value() == with_comma.has_value() ? '\0' : with_point ? '.' : ',';
  }
};

// `scratch` only saves an allocation for each cell.
WrittenNumber read_written_number(std::string_view cell, std::string& scratch);

// The first that a text holds, or nothing.
std::string_view currency_sign_in(std::string_view text);

// "nan" or "-Inf", also as a percentage.
std::optional<double> read_nan_or_infinity(std::string_view cell);

}  // namespace tally::datasets
