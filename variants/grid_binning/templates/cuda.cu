// Say here what your idea is. As it stands, this is a plain and correct start:
// atomics add each point's shares to the output.

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

// Your idea goes here. T is float or double.
template <class T, u32 Dims>
__global__ void scatter(Setup setup, Points<T, Dims> points, double* bins, u64* rejected) {
  const auto add = [&](u32 cell, double share) { atomicAdd(&bins[cell], share); };
  u64 off_grid = 0;
  for (const u64 i : grid_stride(points.size())) off_grid += for_each_share(setup, points[i], add);
  add_from_block(rejected, off_grid);
}

template <class T, u32 Dims>
struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& given, u64 /*capacity*/, Resources& resources)
      : setup(given), residency(scatter<T, Dims>, resources.tuning("block"), 0, resources.device()) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    clear_output(output, stream);
    launch(scatter<T, Dims>, residency.grid_for(points.size(), residency.threads), stream, setup, points,
           output.bins.data(), output.rejected.data());
  }

  Setup setup;
  Residency residency;
};

TALLY_VARIANT(ByShape<Mine>, .summary = "Your idea, in a line", .sums = Summing::float64,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::grid_binning
