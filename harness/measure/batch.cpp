#include "harness/measure/batch.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <sstream>
#include <vector>

namespace tally {
namespace {

// The library takes its defaults from BENCHMARK_* variables; flags override those that matter.
void initialise() {
  [[maybe_unused]] static const bool done = [] {
    static std::vector<std::string> words = {"tally", "--benchmark_list_tests=false",
                                             "--benchmark_min_warmup_time=0",
                                             "--benchmark_out=", "--benchmark_repetitions=1"};
    std::vector<char*> pointers;
    pointers.reserve(words.size());
    for (std::string& word : words) pointers.push_back(word.data());
    int count = static_cast<int>(pointers.size());
    benchmark::Initialize(&count, pointers.data());
    return true;
  }();
}

struct CpuTimeReporter final : benchmark::BenchmarkReporter {
  double seconds = 0;

  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) seconds += run.cpu_accumulated_time;
  }
};

}  // namespace

double run_batch(int count, const SampleSteps& steps) {
  initialise();
  // Google Benchmark aborts if its loop is left early, so after a failure the remaining iterations do
  // nothing.
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      if (failure) continue;
      try {
        state.PauseTiming();
        steps.prepare();
        state.ResumeTiming();
        const double ns = steps.run();
        state.PauseTiming();
        state.SetIterationTime(ns * 1e-9);
        steps.finish(ns);
      } catch (...) {
        failure = std::current_exception();
      }
      state.ResumeTiming();
    }
  };
  benchmark::RegisterBenchmark("cell", body)->UseManualTime()->Iterations(count);
  CpuTimeReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "cell");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  return reporter.seconds * 1e9;
}

std::string empty_benchmark_report() {
  initialise();
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  reporter.Finalize();
  return text.str();
}

}  // namespace tally
