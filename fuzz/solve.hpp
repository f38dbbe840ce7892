// A user's files through a problem, as `tally solve --json` takes them.
#pragma once

#include <optional>
#include <string>

#include "harness/api/problem.hpp"

namespace tally::fuzz {

// `name` is the problem's, and `options` is "name=value;name=value". Files can be named only in `given`.
// Returns the input if it was accepted, having required that its answer is JSON.
std::optional<AnyData> solve(const std::string& name, const std::string& path, std::string_view options,
                             Params given = {});

}  // namespace tally::fuzz
