#pragma once

#include "harness/api/problem.hpp"
#include "harness/cli/commands.hpp"

namespace tally::cli {

// The problem's standard params, changed by `--param` settings and by its own flags.
Params given_params(const Problem& problem, const Words& settings, const ProblemOptions& options = {});

}  // namespace tally::cli
