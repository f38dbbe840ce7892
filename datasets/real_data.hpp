#pragma once

#include "datasets/formats/files.hpp"

namespace tally::datasets {

// Loads a file that `make datasets` fetched, and decompresses it if its name ends in .gz. Throws Unavailable
// if it is missing, empty or damaged.
File read_real_data(const std::string& name);

}  // namespace tally::datasets
