#include "datasets/cells.hpp"

#include <array>

#include "datasets/written_number.hpp"

namespace tally::datasets {
namespace {

// Beyond ASCII, the first byte of any character but those among which the signs and currencies lie.
bool starts_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (ascii_upper(c) >= 'A' && ascii_upper(c) <= 'Z') || (byte > 0xC2 && byte != 0xE2 && byte != 0xEF);
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 5> spellings = {"", "NA", "N/A", "#N/A", "null"};
  return std::ranges::any_of(spellings, [&](std::string_view word) { return equal_in_any_case(word, cell); });
}

bool is_words(std::string_view cell) {
  if (cell == "%") return true;
  if (std::none_of(cell.begin(), std::ranges::find_if(cell, is_digit), starts_letter)) return false;
  const bool spreadsheet_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
  const bool letter_for_digit = cell.size() > 2 && cell.find_first_of("OoIl") == 0 &&
                                cell.find_first_not_of("0123456789.,", 1) == std::string_view::npos;
  return !spreadsheet_error && !letter_for_digit && !is_missing(cell) && !read_nan_or_infinity(cell);
}

}  // namespace tally::datasets
