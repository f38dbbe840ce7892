#pragma once

#include "harness/api/readers.hpp"

namespace tally::datasets {

// The contents of a gzip, xz, bzip2 or zstd file, which its first bytes tell, or else the reader's own bytes.
// Reading throws InputError if the archive is cut short or damaged.
SharedReader unpacked(SharedReader reader);

// Of a reader that has not been read.
bool is_compressed(SharedReader& reader);

}  // namespace tally::datasets
