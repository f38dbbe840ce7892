// Numbers as programs write them.
#pragma once

#include <optional>
#include <string_view>

#include "harness/api/types.hpp"

namespace tally::datasets {

// All of `text` as a number with a decimal point, whatever the locale. Takes nan and inf.
std::optional<double> parse_number(std::string_view text);

// The same with the decimal mark `mark`, or with none if that is 0, and NaN for any other text.
// `first_word` holds the text's first eight bytes, padded with zeros.
double read_plain_number(std::string_view text, u64 first_word, char mark);

}  // namespace tally::datasets
