// String helpers that do not depend on the locale.
#pragma once

#include <algorithm>
#include <string_view>

namespace tally::datasets {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }
constexpr char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_upper, ascii_upper);
}

// These remove `part` from one end of `text`, and return whether it was there.
constexpr bool take_prefix(std::string_view& text, std::string_view part) {
  const bool found = text.starts_with(part);
  if (found) text.remove_prefix(part.size());
  return found;
}
constexpr bool take_suffix(std::string_view& text, std::string_view part) {
  const bool found = text.ends_with(part);
  if (found) text.remove_suffix(part.size());
  return found;
}

// Removes white space from both ends, including the no-break spaces of web pages and spreadsheets.
constexpr std::string_view trim(std::string_view text) {
  const auto visible_ascii = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (text.empty() || (visible_ascii(text.front()) && visible_ascii(text.back()))) return text;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u3000", "\uFEFF"}) {
      take_prefix(text, blank);
      take_suffix(text, blank);
    }
  }
  return text;
}

}  // namespace tally::datasets
