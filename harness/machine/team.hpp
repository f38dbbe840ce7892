#pragma once

namespace tally {

// Wakes OpenMP's threads and leaves each spinning on its own CPU, as in a program that runs one parallel loop
// after another. After the harness's untimed work they would be asleep, and Linux often wakes two on one CPU
// and takes milliseconds to separate them.
void wake_team(int threads);

}  // namespace tally
