// One cell of a table as a number.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "datasets/tables/written_number.hpp"
#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  std::string scratch;
  const datasets::WrittenNumber number = datasets::read_written_number(input, scratch);

  double plain = 0;
  const auto [end, error] = std::from_chars(input.data(), input.data() + input.size(), plain);
  if (error == std::errc{} && end == input.data() + input.size() && std::isfinite(plain))
    require(number.with_point == plain, "a plain number is read as another");

  // The two conventions mirror each other.
  std::string mirrored(input);
  for (char& c : mirrored) c = c == '.' ? ',' : c == ',' ? '.' : c;
  const datasets::WrittenNumber other = datasets::read_written_number(mirrored, scratch);
  if (number.with_point && other.with_comma && !std::isnan(*number.with_point))
    require(number.with_point == other.with_comma, "swapping the marks changes the value");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
