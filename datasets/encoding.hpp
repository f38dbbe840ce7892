#pragma once

#include "datasets/files.hpp"

namespace tally::datasets {

// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Throws InputError.
File decode_text(File file);

}  // namespace tally::datasets
