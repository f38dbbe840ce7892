#pragma once

#include "datasets/files.hpp"

namespace tally::datasets {

// "UTF-16" or "UTF-32" if the text starts with that byte-order mark, and else empty.
std::string wide_encoding(std::string_view text);

// Drops a byte-order mark, and turns UTF-16 or UTF-32 that has one into UTF-8 as it is read.
SharedReader as_utf8(SharedReader reader);

}  // namespace tally::datasets
