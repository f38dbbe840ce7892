// What a run spends its time on, in seconds on an H100 with 16 threads. The figures are fitted to the
// runs in results/h100, and scripts/shard_balance.py judges them. None depends on the machine at hand.
#pragma once

#include "harness/matrix/cell.hpp"

namespace tally {

// Its trial calls, warm-up and samples.
double expected_seconds(const Cell& cell);

// Making the input and its reference, and starting a worker with CUDA.
double expected_seconds(const Recipe& recipe);

// One variant at one tuning.
constexpr double expected_verify_seconds = 0.3;

}  // namespace tally
