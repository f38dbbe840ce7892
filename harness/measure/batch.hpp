// The only use of Google Benchmark: it runs the samples, and describes the machine.
#pragma once

#include <functional>
#include <string>

namespace tally {

struct SampleSteps {
  std::function<void()> prepare;
  std::function<double()> run;  // returns nanoseconds
  std::function<void(double ns)> finish;
};

// Takes exactly `count` samples with manual time, and returns the CPU nanoseconds that this thread
// spent in `run`. Rethrows what a step throws.
double run_batch(int count, const SampleSteps& steps);

// A results file with Google Benchmark's context and no rows.
std::string empty_benchmark_report();

}  // namespace tally
