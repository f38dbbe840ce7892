// The letters of a text in any alphabet. A variant's histogram has those of ASCII, and the rest are found
// here.
#pragma once

#include <map>
#include <string>

#include "harness/api/readers.hpp"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

// The same bytes. A text that can be read only once has its letters noted as it passes.
SharedReader with_letters_noted(SharedReader text);

// By letter, folded and in NFC, and with all of a to z. `text` is from with_letters_noted(), and `bytes` is
// its histogram. Bytes that are not UTF-8 are passed over if `raw`, and else throw InputError.
std::map<std::string, u64> count_letters(const SharedReader& text, const Result& bytes, bool raw);

}  // namespace tally::byte_histogram
