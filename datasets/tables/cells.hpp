// Classifies the text of one cell.
#pragma once

#include <string>
#include <string_view>

namespace tally::datasets {

// The form in which headings and names are compared: case-folded, in NFC, and with no no-break spaces.
std::string normalized(std::string_view text);

bool is_gap_word(std::string_view cell);           // such as NA
bool is_missing(std::string_view cell);            // such a word, or no letter or digit
bool is_spreadsheet_error(std::string_view cell);  // such as #N/A, #DIV/0! or ####
bool is_number(std::string_view cell);             // in any supported format, including nan and inf
inline bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }
// With a digit, a sign or $.
inline bool starts_like_number(std::string_view cell) {
  return !cell.empty() && cell.front() >= '$' && cell.front() <= '9';
}
bool is_year(std::string_view cell);
bool is_date(std::string_view cell);  // or a time, written in digits

// Whether it could be a heading or a note: it has a letter before its first digit, and is not a missing
// value, an error or a mistyped number.
bool is_label(std::string_view cell);

}  // namespace tally::datasets
