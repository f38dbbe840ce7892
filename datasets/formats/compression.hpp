#pragma once

#include "harness/api/readers.hpp"

namespace tally::datasets {

// Decompresses gzip, xz, bzip2 or zstd, which it detects by their magic numbers, and passes other data
// through. Reading throws InputError if the file is truncated or damaged.
SharedReader unpacked(SharedReader reader);

// The reader must not have been read yet.
bool is_compressed(SharedReader& reader);

}  // namespace tally::datasets
