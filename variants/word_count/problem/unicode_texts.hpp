// Texts with Unicode's spaces, for the verify cases of both word problems.
#pragma once

#include <string>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::word_count {

// Every space, every sequence that differs from a space in one byte, and spaces at the ends of a text.
std::vector<std::string> short_unicode_texts();

// Spaces at every alignment: close together, after words of any length, and far apart in ASCII. The first
// text has `size` bytes, and the others fewer.
std::vector<std::string> long_unicode_texts(u64 size);

}  // namespace tally::word_count
