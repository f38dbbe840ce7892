// Which variants may answer for a user's file, and how to say which one did.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/feeds/rig.hpp"

namespace tally {

struct Choice {
  std::vector<const Variant*> variants;  // the first that takes the input runs
  const Variant* challenger = nullptr;   // a GPU variant that takes over a long file if it is quicker
  int threads = 1;
};

// `name` is a variant's, or a role. By default the CPU's champion starts, unless `gpu_first`. Throws
// InputError.
Choice choose_variants(const Problem& problem, const std::optional<std::string>& name, bool gpu_first,
                       int threads);

// With no more threads than so many bytes repay.
Entrant entrant_for(const Variant& variant, const Choice& choice, u64 bytes);

// Calls `construct` for each variant until one is available. Throws InputError with the last one's reason.
void construct_first(const Choice& choice, const std::function<void(const Variant&)>& construct);

struct Solution {
  AnyResult result;
  std::string how;  // "vector_masks on the CPU (16 threads), feed file_mmap"
  const Variant* variant = nullptr;
};

std::string describe_run(const Entrant& entrant, const std::string& feed);

}  // namespace tally
