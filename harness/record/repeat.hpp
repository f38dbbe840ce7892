// The shell command that repeats a failure. It names the program as it was started and may hold the user's
// paths, so it is printed and never stored.
#pragma once

#include <string>

#include "harness/matrix/json.hpp"

namespace tally {

// For the row of a cell that failed, in verify or while it was timed. After a failure in verify it needs only
// the keys problem, variant, tuning, default_tuning and failed_case.
std::string repeat_command(const Json& row);

}  // namespace tally
