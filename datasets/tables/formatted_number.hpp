// Parses a number as people and spreadsheets format it: "$1,234.50", "1 234,5 €", "(12.5%)".
#pragma once

#include <optional>
#include <string_view>

namespace tally::datasets {

// A cell's value if the decimal mark is a point, and if it is a comma. "1,234" has both, and a cell that is
// not a number has neither. A value may be infinite, and a percentage is not yet divided by 100.
struct FormattedNumber {
  std::optional<double> with_point;
  std::optional<double> with_comma;
  bool percent = false;
  std::string_view currency;

  bool is_valid() const { return with_point || with_comma; }
  // The only decimal mark with which it is a number, or else 0.
  char mark() const {
    return with_point.has_value() == with_comma.has_value() ? '\0' : with_point ? '.' : ',';
  }
};

FormattedNumber parse_formatted_number(std::string_view cell);

// Returns an empty string if there is none.
std::string_view currency_sign_in(std::string_view text);

}  // namespace tally::datasets
