#include "datasets/tables/cells.hpp"

#include <array>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/written_number.hpp"

namespace tally::datasets {
namespace {

bool has_letter(std::string_view text) {
  for (Character c; !text.empty(); text.remove_prefix(c.bytes)) {
    c = first_character(text);
    if (c.code < 0 || c.is_letter()) return true;
  }
  return false;
}

}  // namespace

std::string comparable(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (take_prefix(text, "\u00A0")) {
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return folded(plain);
}

bool is_gap(std::string_view cell) {
  constexpr std::array<std::string_view, 5> spellings = {"NA", "N/A", "#N/A", "NaN", "null"};
  return !has_letter_or_digit(cell) ||
         std::ranges::any_of(spellings, [&](std::string_view word) { return equal_in_any_case(word, cell); });
}

bool is_error(std::string_view cell) {
  if (cell.size() < 2 || !take_prefix(cell, "#")) return false;
  const bool named = !cell.starts_with(' ') && (cell.ends_with('!') || cell.ends_with('?'));
  return named || equal_in_any_case(cell, "N/A") || cell.find_first_not_of('#') == std::string_view::npos;
}

bool is_number(std::string_view cell) {
  if (std::ranges::none_of(cell, is_digit)) return !cell.empty() && read_nan_or_infinity(cell);
  std::string scratch;
  const WrittenNumber number = read_written_number(cell, scratch);
  return number.with_point || number.with_comma;
}

bool is_words(std::string_view cell) {
  if (cell == "%") return true;
  if (!has_letter({cell.begin(), std::ranges::find_if(cell, is_digit)})) return false;
  const bool letter_for_digit = cell.size() > 2 && cell.find_first_of("OoIl") == 0 &&
                                cell.find_first_not_of("0123456789.,", 1) == std::string_view::npos;
  return !letter_for_digit && !is_error(cell) && !is_gap(cell) && !read_nan_or_infinity(cell);
}

}  // namespace tally::datasets
