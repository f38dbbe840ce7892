#include "datasets/tables/cells.hpp"

#include <array>
#include <cmath>

#include "datasets/formats/plain_number.hpp"
#include "datasets/formats/strings.hpp"
#include "datasets/formats/unicode.hpp"
#include "datasets/tables/formatted_number.hpp"

namespace tally::datasets {
namespace {

bool is_nan_or_infinity(std::string_view cell) {
  take_suffix(cell, "%");
  return !std::isfinite(parse_number(trim(cell)).value_or(0));
}

// Such as $000, £'000 or (000).
bool is_unit_of_thousands(std::string_view cell) {
  return contains(cell, "000") && std::ranges::count_if(cell, is_digit) == 3 &&
         (cell.find_first_of("('") == 0 || !currency_sign_in(cell).empty());
}

}  // namespace

std::string normalized(std::string_view text) {
  std::string spaced;
  for (std::size_t at = 0; (at = text.find("\u00A0")) != std::string_view::npos; text.remove_prefix(at + 2))
    spaced.append(text.substr(0, at)).push_back(' ');
  return folded(spaced.append(text));
}

bool is_gap_word(std::string_view cell) {
  constexpr std::array<std::string_view, 8> words = {"NA",  "n.a.", "<NA>", "None",
                                                     "N/A", "#N/A", "NaN",  "null"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(word, cell); });
}

bool is_missing(std::string_view cell) { return !has_letter_or_digit(cell) || is_gap_word(cell); }

bool is_spreadsheet_error(std::string_view cell) {
  if (cell.size() < 2 || !take_prefix(cell, "#")) return false;
  const bool named = !cell.starts_with(' ') && (cell.ends_with('!') || cell.ends_with('?'));
  return named || equal_ignoring_case(cell, "N/A") || cell.find_first_not_of('#') == std::string_view::npos;
}

bool is_number(std::string_view cell) {
  if (std::ranges::none_of(cell, is_digit)) return !cell.empty() && is_nan_or_infinity(cell);
  return parse_formatted_number(cell).is_valid() && !is_unit_of_thousands(cell);
}

bool is_year(std::string_view cell) {
  return cell.size() == 4 && all_digits(cell) && cell >= "1800" && cell <= "2100";
}

bool is_date(std::string_view cell) {
  return std::ranges::count_if(cell, is_digit) >= 3 && is_digit(cell.front()) && !is_number(cell) &&
         (cell.find_first_of("-/:") != std::string_view::npos || std::ranges::count(cell, '.') == 2);
}

bool is_label(std::string_view cell) {
  if (cell == "%" || is_unit_of_thousands(cell)) return true;
  if (!has_letter({cell.begin(), std::ranges::find_if(cell, is_digit)})) return false;
  const bool letter_for_digit = cell.size() > 2 && cell.find_first_of("OoIl") == 0 &&
                                cell.find_first_not_of("0123456789.,", 1) == std::string_view::npos;
  return !letter_for_digit && !is_spreadsheet_error(cell) && !is_missing(cell) && !is_nan_or_infinity(cell);
}

}  // namespace tally::datasets
