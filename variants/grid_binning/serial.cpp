// The baseline: one loop on one core, which adds 2, 4 or 8 doubles to the output per point.

#include "variants/grid_binning/detail/plain_loop.hpp"

namespace tally::grid_binning {
namespace {

template <class T, u32 Dims>
struct Serial {
  Setup setup;

  Serial(const Setup& given, u64 /*capacity*/, Resources&) : setup(given) {}

  void operator()(const Points<T, Dims>& points, Output& output, Stream) const {
    output.rejected[0] = bin_points(setup, points, output.bins.span());
  }
};

TALLY_VARIANT(ByShape<Serial>, .summary = "The plain loop", .sums = Summing::float64, .reproducible = true);

}  // namespace
}  // namespace tally::grid_binning
