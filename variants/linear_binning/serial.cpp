// The baseline: one loop on one core, which adds two doubles to the output per sample.

#include "variants/linear_binning/detail/plain_loop.hpp"

namespace tally::linear_binning {
namespace {

struct Serial {
  Serial(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    output.rejected[0] = bin_samples(input.samples, output.bins.span());
  }
};

TALLY_VARIANT(Serial, .summary = "The plain loop", .sums = Summing::float64, .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
