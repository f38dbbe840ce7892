// Counts the letters of any alphabet. A variant's histogram gives the ASCII letters, and this adds the rest.
#pragma once

#include <map>
#include <string>

#include "harness/api/readers.hpp"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// Passes the bytes through. If the text can be read only once, its letters are counted on the way.
SharedReader with_letters_noted(SharedReader text);

// The keys are case-folded, in NFC, and include all of a to z. `text` is from with_letters_noted(), and
// `bytes` is its histogram. Invalid UTF-8 is skipped if `raw`, and otherwise throws InputError.
std::map<std::string, u64> count_letters(const SharedReader& text, const Result& bytes, bool raw);

}  // namespace tally::byte_histogram
