// CSV cells that a spreadsheet keeps as text.

#include <algorithm>
#include <array>

#include "harness/api/escape.hpp"

namespace tally {
namespace {

// Whether letters can be part of a number, a date or a time.
bool is_date_word(std::string_view word) {
  constexpr std::array months = {"january", "february", "march",     "april",   "may",      "june",
                                 "july",    "august",   "september", "october", "november", "december"};
  return word == "e" || word == "t" || word == "am" || word == "pm" ||
         std::ranges::any_of(months,
                             [&](std::string_view m) { return word.size() >= 3 && m.starts_with(word); });
}

bool changes_in_spreadsheet(std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  if (start == std::string_view::npos) return false;
  if (std::string_view("=+-@'#").find(text[start]) != std::string_view::npos) return true;
  constexpr std::size_t exact_digits = 15;
  constexpr std::string_view digits = "0123456789";
  if (text.find_first_not_of(digits) == std::string_view::npos)
    return text.size() > exact_digits || (text.size() > 1 && text.front() == '0');

  constexpr std::size_t longest_word = 9;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const bool has_digit = text.find_first_of(digits) != std::string_view::npos;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    std::string word;
    for (; at != text.end() && is_letter(*at) && word.size() <= longest_word; ++at)
      word += static_cast<char>(*at | 0x20);
    if (word.size() == text.size() && (word == "true" || word == "false")) return true;
    if (!is_date_word(word)) return false;
  }
  return has_digit;
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = (changes_in_spreadsheet(text) ? "'" : "") + printable(text);
  // Semicolons too, since some spreadsheets split at them.
  if (cell.find_first_of(",;\" ") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace tally
