// Parses the command line, and runs the subcommand.
#pragma once

#include <iosfwd>

#include "harness/cli/commands.hpp"

namespace tally::cli {

// Runs `tally`, and returns its exit code.
int run(const Words& command);

// For a program whose only subcommand is `solve`. Returns nothing after printing help or the version to
// `out`.
std::optional<SolveFlags> parse_solve(const Words& command, const std::string& name,
                                      const std::string& summary, std::ostream& out);

struct Failure {
  std::string message;
  ExitCode code;
};
// The message and exit code for the exception that is being handled.
Failure current_failure();

}  // namespace tally::cli
