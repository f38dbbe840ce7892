#pragma once

namespace tally {

// Leaves OpenMP's threads as they are in a program that runs one parallel loop after another:
// spinning, each on a CPU of its own. After the harness's own work they would be asleep, and Linux
// often wakes two on one CPU and takes many milliseconds to part them.
void wake_team(int threads);

}  // namespace tally
