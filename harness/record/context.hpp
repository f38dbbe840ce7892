// The `context` of a results file: where, when and by what a run was made.
#pragma once

#include <string>
#include <vector>

#include "harness/api/problem.hpp"
#include "harness/record/json.hpp"

namespace tally {

// The GPU's keys. It opens the device, so a supervisor calls it in a worker.
Json describe_gpu();
Json describe_no_gpu(const std::string& reason);

// All but the ceilings. `command` is the command line, and `gpu` comes from one of the above.
Json make_context(const Problem& problem, const std::string& matrix, const std::vector<std::string>& command,
                  const Json& gpu);

// Throws InputError for any but the version that this program writes, since other keys may then differ.
void check_format_version(const Json& context);

// Why cells measured under `now` must not join a run begun under `before`, or "" if they may.
std::string why_not_resumable(const Json& before, const Json& now);

std::string hex(u64 checksum);
std::string abridged(const std::string& text);  // a user's words, as a results file shows them

}  // namespace tally
