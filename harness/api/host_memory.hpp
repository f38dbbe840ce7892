#pragma once

#include "harness/api/types.hpp"

namespace tally::host {

// Bytes that can still be allocated and touched, within the container's and the process's limits.
u64 available_memory();

}  // namespace tally::host
