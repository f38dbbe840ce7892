// The text of one cell of a table.
#pragma once

#include <algorithm>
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
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u3000"}) {
      take_prefix(text, blank);
      take_suffix(text, blank);
    }
  }
  return text;
}

// How spreadsheets and data frames write that there is no value.
bool is_missing(std::string_view cell);

// Whether it can be a heading or a note, and is no number, missing value or spreadsheet's error, nor a
// mistyped or decorated one. So it has a letter before its first digit.
bool is_words(std::string_view cell);

}  // namespace tally::datasets
