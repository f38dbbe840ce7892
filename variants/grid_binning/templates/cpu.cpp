// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop adds each point's shares to the output.

#include <algorithm>

#include "variants/grid_binning/points.hpp"

namespace tally::grid_binning {
namespace {

// T is float or double.
template <class T, u32 Dims>
struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& given, u64 /*capacity*/, Resources&) : setup(given) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(const Points<T, Dims>& points, Output& output, Stream) const {
    std::ranges::fill(output.bins.span(), 0.0);
    output.rejected[0] = 0;
    for (u64 i = 0; i < points.size(); ++i) {
      if (Located<Dims> at; locate(setup, points[i], at)) {
        for (u32 corner = 0; corner < 1U << Dims; ++corner)
          output.bins[cell_of(setup, at.below, corner)] += share_of(at, corner);
      } else {
        ++output.rejected[0];
      }
    }
  }

  Setup setup;
};

TALLY_VARIANT(ByShape<Mine>, .summary = "Your idea, in a line", .sums = Summing::float64);

}  // namespace
}  // namespace tally::grid_binning
