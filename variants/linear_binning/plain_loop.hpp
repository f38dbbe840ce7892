// The loop that `serial` runs once and `openmp` runs on every thread.
#pragma once

#include <algorithm>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

// Overwrites `bins`, and returns the number of rejected samples.
inline u64 bin_samples(Span<const float> samples, Span<double> bins) {
  std::ranges::fill(bins, 0.0);
  const auto top = static_cast<float>(bins.size() - 1);
  u64 rejected = 0;
  for (const float sample : samples) {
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
  }
  return rejected;
}

}  // namespace tally::linear_binning
