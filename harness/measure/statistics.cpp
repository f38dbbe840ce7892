#include "harness/measure/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace tally {

Median median_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t n = samples.size();
  // After dropping k samples from each end, the interval misses the median with probability 2 P(X <= k),
  // where X is binomial(n, 1/2).
  std::size_t dropped = 0;
  double exactly = std::ldexp(1.0, -static_cast<int>(n));
  for (double at_most = exactly;; ++dropped) {
    exactly *= static_cast<double>(n - dropped) / static_cast<double>(dropped + 1);
    at_most += exactly;
    if (at_most > 0.025) break;
  }
  return {(samples[(n - 1) / 2] + samples[n / 2]) / 2, samples[dropped], samples[n - 1 - dropped]};
}

}  // namespace tally
