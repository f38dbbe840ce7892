// The text of one cell of a table.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tally::datasets {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

constexpr bool equal_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_upper, ascii_upper);
}

// These take `part` off that end of `text`, and say whether it was there.
constexpr bool take_prefix(std::string_view& text, std::string_view part) {
  const bool there = text.starts_with(part);
  if (there) text.remove_prefix(part.size());
  return there;
}
constexpr bool take_suffix(std::string_view& text, std::string_view part) {
  const bool there = text.ends_with(part);
  if (there) text.remove_suffix(part.size());
  return there;
}

// Without the white space at its ends, which may be the no-break spaces of web pages and spreadsheets.
constexpr std::string_view trim_cell(std::string_view text) {
  const auto plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (text.empty() || (plain(text.front()) && plain(text.back()))) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u3000", "\uFEFF"}) {
      take_prefix(text, blank);
      take_suffix(text, blank);
    }
  }
  return text;
}

// What two spellings of one heading or name have in common: no case, one form of accent, and plain spaces.
std::string comparable(std::string_view text);

// It says that there is no value: it has no letter or digit, or is a word such as NA.
bool is_gap(std::string_view cell);

// A spreadsheet's, such as #N/A, #DIV/0! or ####.
bool is_error(std::string_view cell);

// In any form that a column takes, nan and inf included.
bool is_number(std::string_view cell);

// It can be a heading or a note, and is no gap, error or mistyped number. So it has a letter before its
// first digit.
bool is_words(std::string_view cell);

}  // namespace tally::datasets
