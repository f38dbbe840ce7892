// Pieces of messages for people.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/api/types.hpp"

namespace tally {

std::string format_bytes(u64 bytes);           // "16 MiB", "38.1 MiB"
std::string format_duration(double ns);        // "21.4 us", "1.07 s"
std::string printable(std::string_view text);  // control bytes and bytes that are not UTF-8 become \xNN
std::string excerpt(std::string_view text);    // printable, in quotes, and cut if long
// In quotes. Control characters get JSON's own escapes, and bytes that are not UTF-8 become the text \xNN.
std::string json_string(std::string_view text);
// A cell of CSV that a spreadsheet keeps as text: one that it would run as a formula, or turn into another
// number or a date, gets an apostrophe in front.
std::string csv_text(std::string_view text);

// "unknown <kind> '<name>'; known: a, b, c"
std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known);

// One line on standard error.
void note(std::string_view message);
void warn(std::string_view message);

}  // namespace tally
