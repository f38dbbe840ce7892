// Runs another program.
#pragma once

#include <string>
#include <vector>

namespace tally {

struct Finished {
  int start_error = 0;  // an errno, if it could not be started
  bool succeeded = false;
  std::string output = {};  // its standard output
};

// The program, which is the first word, is looked for on PATH. This does not wait for its children.
Finished run_program(std::vector<std::string> words);

// For one of those children: it ends this process once run_program() has returned.
void exit_when_output_is_unread();

}  // namespace tally
