// One cell of a table as a number.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "datasets/tables/formatted_number.hpp"
#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const datasets::FormattedNumber number = datasets::parse_formatted_number(input);

  double plain = 0;
  const auto [end, error] = std::from_chars(input.data(), input.data() + input.size(), plain);
  if (error == std::errc{} && end == input.data() + input.size() && std::isfinite(plain))
    require(number.with_point == plain, "a plain number is read as another");

  // The two conventions mirror each other.
  std::string mirrored(input);
  for (char& c : mirrored) c = c == '.' ? ',' : c == ',' ? '.' : c;
  const datasets::FormattedNumber other = datasets::parse_formatted_number(mirrored);
  if (number.with_point && other.with_comma && !std::isnan(*number.with_point))
    require(number.with_point == other.with_comma, "swapping the marks changes the value");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
