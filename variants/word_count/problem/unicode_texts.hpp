// Texts with Unicode's spaces, for the verify cases of both word problems.
#pragma once

#include <string>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::word_count {

// Each space and each sequence that differs from one in a byte, and spaces at the ends of a text.
std::vector<std::string> short_unicode_texts();

// Spaces at every alignment: crowded, after words of any length, and alone in ASCII. The first has `size`
// bytes.
std::vector<std::string> long_unicode_texts(u64 size);

}  // namespace tally::word_count
