// The loop that `serial` runs once and `openmp` runs on every thread.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

// Overwrites `bins`, and returns the number of rejected samples.
inline u64 bin_samples(Span<const float> samples, Span<double> bins) {
  std::ranges::fill(bins, 0.0);
  const auto top = static_cast<float>(bins.size() - 1);
  u64 rejected = 0;
  const auto add = [&](float sample) {
    if (sample >= 0 && sample < top) [[likely]] {
      const auto bin = static_cast<i64>(sample);
      const double fraction = sample - static_cast<float>(bin);
      bins[bin] += 1 - fraction;
      bins[bin + 1] += fraction;
    } else if (sample == top) {
      bins[bins.size() - 1] += 1;
    } else {
      ++rejected;
    }
  };
  // Load a few samples before adding any. Many virtual machines disable speculative store bypass, and there
  // each load would wait until the address of the previous sample's store is known.
  u64 i = 0;
  for (std::array<float, 8> group{}; i + group.size() <= samples.size(); i += group.size()) {
#pragma GCC unroll 8
    for (u64 j = 0; j < group.size(); ++j) group[j] = samples[i + j];
    std::atomic_signal_fence(std::memory_order_seq_cst);  // or the compiler moves the loads back down
#pragma GCC unroll 8
    for (const float sample : group) add(sample);
  }
  for (; i < samples.size(); ++i) add(samples[i]);
  return rejected;
}

}  // namespace tally::linear_binning
