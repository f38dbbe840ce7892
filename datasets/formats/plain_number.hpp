// Parses numbers as programs write them, with no thousands separators or units.
#pragma once

#include <optional>
#include <string_view>

#include "harness/api/types.hpp"

namespace tally::datasets {

// Parses all of `text` with a decimal point, whatever the locale. Accepts nan and inf.
std::optional<double> parse_number(std::string_view text);

// The fast path for cells. The decimal mark is `mark`, or none if that is 0. Returns NaN for any other text.
// `first_word` holds the text's first eight bytes, padded with zeros.
double parse_plain_number(std::string_view text, u64 first_word, char mark);

}  // namespace tally::datasets
