// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop adds each sample's two weights to the output.

#include <algorithm>

#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {
namespace {

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources&) : top(setup.top()) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(Input input, Output& output, Stream) const {
    const Span<double> bins = output.bins.span();
    std::ranges::fill(bins, 0.0);
    u64 rejected = 0;
    for (const float sample : input.samples) {
      if (!on_grid(sample, top)) {
        ++rejected;
        continue;
      }
      const auto bin = static_cast<u32>(sample);
      const double fraction = sample - static_cast<float>(bin);
      bins[bin] += 1 - fraction;
      if (fraction != 0) bins[bin + 1] += fraction;  // the top point has no bin above it
    }
    output.rejected[0] = rejected;
  }

  float top;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line", .sums = Summing::float64);

}  // namespace
}  // namespace tally::linear_binning
