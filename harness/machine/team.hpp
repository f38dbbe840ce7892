#pragma once

namespace tally {

// Leaves OpenMP's threads spinning, as they are in a program that runs one parallel loop after
// another, and not asleep after the harness's own work.
inline void wake_team(int threads) {
  if (threads == 1) return;
#pragma omp parallel num_threads(threads)
  {
#pragma omp barrier
  }
}

}  // namespace tally
