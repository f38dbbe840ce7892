// Shell commands that repeat a failure. They name the program as it was started and may hold the user's
// paths, so they are printed and never stored.
#pragma once

#include <string>

#include "harness/matrix/json.hpp"

namespace tally {

// `failed_case` is a value for --case. `tuning` is empty for the standard one.
std::string verify_command(const std::string& problem, const std::string& variant, const Json& tuning,
                           const std::string& failed_case, bool large = false);

// For the row of a cell that failed, in verify or while it was timed.
std::string repeat_command(const Json& row);

}  // namespace tally
