#include "harness/measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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

Median median_of_rounds(const std::vector<std::vector<double>>& rounds) {
  // The 97.5% quantiles, from one degree of freedom on.
  constexpr std::array<double, most_rounds - 1> student = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365,
                                                           2.306,  2.262, 2.228, 2.201, 2.179, 2.160, 2.145,
                                                           2.131,  2.120, 2.110, 2.101, 2.093};
  std::vector<double> all;
  std::vector<double> logs;
  for (const std::vector<double>& samples : rounds) {
    all.insert(all.end(), samples.begin(), samples.end());
    logs.push_back(std::log(median_of(samples).value));
  }
  const Median median = median_of(all);
  if (logs.size() == 1) return median;
  const auto count = static_cast<double>(logs.size());
  const double mean = std::reduce(logs.begin(), logs.end()) / count;
  double squares = 0;
  for (const double log : logs) squares += (log - mean) * (log - mean);
  const double factor = std::exp(student.at(logs.size() - 2) * std::sqrt(squares / (count - 1) / count));
  return {median.value, std::min(median.low, median.value / factor),
          std::max(median.high, median.value * factor)};
}

}  // namespace tally
