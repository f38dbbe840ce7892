// The `context` of a results file: where, when and by what a run was made.
#pragma once

#include <string>
#include <vector>

#include "harness/api/problem.hpp"
#include "harness/matrix/json.hpp"

namespace tally {

// The context's keys for the GPU. This opens the device, so it must run in a worker.
Json describe_gpu();

// Everything except the ceilings. `command` is the command line, and `gpu` has the keys for the GPU.
Json make_context(const Problem& problem, const std::string& matrix, const std::vector<std::string>& command,
                  const Json& gpu);

// Throws InputError with the reason if cells measured under `now` must not join a run begun under `before`.
// Call it before reading anything else of that run, whose format may be newer.
void check_resumable(const Json& before, const Json& now);

std::string hex(u64 checksum);
std::string hash_of(std::string_view text);
std::string truncated(const std::string& text);  // escaped and shortened, for a results file

}  // namespace tally
