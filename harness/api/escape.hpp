// Escapes users' text for terminals, JSON and CSV, so that it stays text there.
#pragma once

#include <string>
#include <string_view>

namespace tally {

std::string printable(std::string_view text);  // control bytes and bytes that are not UTF-8 become \xNN
std::string excerpt(std::string_view text);    // printable, in quotes, and cut if long
// In quotes. Control characters get JSON's own escapes, and bytes that are not UTF-8 become the text \xNN.
std::string json_string(std::string_view text);
// A CSV cell. One that a spreadsheet would run as a formula, or turn into another number or a date, gets an
// apostrophe in front.
std::string csv_text(std::string_view text);

}  // namespace tally
