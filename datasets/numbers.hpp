// Text with one number a line.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "datasets/files.hpp"

namespace tally::datasets {

// All of `text` as a number with a decimal point, whatever the locale. Takes nan and inf.
std::optional<double> parse_number(std::string_view text);

// Blank lines are passed over, a missing value (NA, N/A, null, "") is NaN, the first line may be a
// header, and a % in a cell or the header divides by 100. Anything else that is not a number
// throws an InputError that names the file and the line.
std::vector<double> read_number_lines(File file);

}  // namespace tally::datasets
