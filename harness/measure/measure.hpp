// Times one round of a cell, and checks every call that it makes.
#pragma once

#include <optional>
#include <vector>

#include "harness/measure/budget.hpp"
#include "harness/measure/test_input.hpp"

namespace tally {

struct Measurement {
  std::vector<double> samples_ns;
  double cpu_ns = 0;  // over all samples
  const char* clock = "";
  bool graph = false;
  int feed_threads = 0;
  double setup_ns = 0;
  double first_call_ns = 0;
  double error = 0;
  double error_limit = 0;
  bool reproducible = false;
  bool throttled = false;
  std::optional<unsigned> sm_clock_mhz;
  u64 scratch_bytes = 0;
  std::map<std::string, std::string> versions;  // of a Python variant's libraries
  u64 counted_bytes = 0;
  u64 counted_items = 0;
};

// A cell's samples are shared out over `count` rounds.
struct Round {
  int index = 0;
  int count = 1;
};

// `read_ceiling` is that of the variant's memory, in bytes per second, or 0 if unknown.
// Throws Wrong or Unavailable, and whatever the variant throws.
Measurement measure(TestInput& test, const VariantConfig& config, const FeedKind& feed, const Budget& budget,
                    Round round, double read_ceiling, const Heartbeat& heartbeat);

}  // namespace tally
