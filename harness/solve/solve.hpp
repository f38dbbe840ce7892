// Solves a problem for a user's file or pipe.
#pragma once

#include <iosfwd>

#include "harness/solve/candidates.hpp"

namespace tally {

struct Solution {
  AnyResult result;
  std::string how;  // such as "vector_masks on the CPU (16 threads), feed file_mmap"
  const Variant* variant = nullptr;
};

// Reads everything from the data's reader, if it has one, into host memory.
AnyData loaded(const Problem& problem, AnyData data);

// Throws InputError and Unavailable.
Solution solve(const Problem& problem, AnyData data, const Candidates& candidates);

void print_solution(std::ostream& out, const Problem& problem, const AnyData& data, const AnyResult& result,
                    const Params& params, Format format);

}  // namespace tally
