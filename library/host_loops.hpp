// Loops on an engine's threads, whose steps take a few nanoseconds each.
#pragma once

#include "library/engine.hpp"

namespace tally::library {

inline int threads_for(const Engine& engine, u64 steps) { return steps < 1 << 13 ? 1 : engine.threads(); }

template <class Step>
void for_each_on(int threads, u64 steps, const Step& step) {
  if (threads == 1) {  // even a team of one makes a system call
    for (u64 i = 0; i < steps; ++i) step(i);
    return;
  }
#pragma omp parallel for num_threads(threads)
  for (u64 i = 0; i < steps; ++i) step(i);
}

template <class Step>
void for_each_on_host(const Engine& engine, u64 steps, const Step& step) {
  for_each_on(threads_for(engine, steps), steps, step);
}

}  // namespace tally::library
