// The command line: flags in, a command's exit code out.
#pragma once

#include <iosfwd>

#include "harness/cli/commands.hpp"

namespace tally::cli {

// That of `tally`.
int run(const Words& command);

// That of a program whose one command is `solve`. It has no flags if it asked for help, which goes to `out`.
std::optional<SolveFlags> parse_solve(const Words& command, const std::string& name,
                                      const std::string& summary, std::ostream& out);

struct Failure {
  std::string message;
  ExitCode code;
};
// Call it while handling an exception.
Failure current_failure();

}  // namespace tally::cli
