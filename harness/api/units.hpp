// Sizes and times as people read them.
#pragma once

#include <string>

#include "harness/api/types.hpp"

namespace tally {

std::string format_bytes(u64 bytes);     // "16 MiB", "38.1 MiB"
std::string format_duration(double ns);  // "21.4 us", "1.07 s"

}  // namespace tally
