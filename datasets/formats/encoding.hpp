// Converts a user's text to UTF-8 as it is read. A byte-order mark picks the encoding, or else --encoding.
#pragma once

#include "harness/api/params.hpp"
#include "harness/api/readers.hpp"

namespace tally::datasets {

OptionSpec encoding_option();

// With neither a mark nor --encoding, the bytes pass through. A UTF-8 byte-order mark is kept.
SharedReader transcoded(SharedReader reader, const Params& params);

// The same, but it drops a UTF-8 byte-order mark.
SharedReader as_utf8(SharedReader reader, const Params& params);

// Reading throws InputError at the first byte that is not UTF-8.
SharedReader only_utf8(SharedReader reader);

// For a message about a text that must be UTF-8, and is not.
inline constexpr const char* name_the_encoding = "name its encoding, as in --encoding windows-1252";

// That advice as the end of a message about `text`, or an empty string if `text` is UTF-8.
std::string advice_on_encoding(std::string_view text);

}  // namespace tally::datasets
