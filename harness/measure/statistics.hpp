#pragma once

#include <vector>

namespace tally {

// Six is the fewest samples whose extremes hold the true median with 95% confidence.
inline constexpr int fewest_samples = 6;
inline constexpr int most_samples = 200;

struct Median {
  double value = 0;
  // The 95% confidence interval, valid from six samples on. It uses order statistics, so it assumes no normal
  // distribution.
  double low = 0;
  double high = 0;

  bool within(double share) const { return high - value <= share * value && value - low <= share * value; }
};

Median median_of(std::vector<double> samples);

inline constexpr int most_rounds = 20;

// The median of all samples. Those of one round share its process, memory and moment, so the interval is at
// least Student's t interval for the logarithms of the rounds' own medians.
Median median_of_rounds(const std::vector<std::vector<double>>& rounds);

}  // namespace tally
