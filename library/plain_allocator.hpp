// The library's allocator: plain memory, with no guards and no poison.
#pragma once

#include "harness/api/resources.hpp"

namespace tally::library {

Resources plain_resources(Space space, int threads = 1, Tuning tuning = {});

}  // namespace tally::library
