// Threads for untimed work. They are plain threads, joined on return, because a process that has
// started OpenMP's pool cannot use it again after a fork, and workers are forked.
#pragma once

#include <functional>

#include "harness/api/types.hpp"

namespace tally {

// What the affinity mask and the container's CPU quota allow.
int available_threads();

// Calls `work(first, last)` for each `step` indices of [0, count), and rethrows what it throws.
void parallel_for(u64 count, u64 step, const std::function<void(u64 first, u64 last)>& work);

}  // namespace tally
