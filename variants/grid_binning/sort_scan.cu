// Radix sort and segmented scan. Sorting by cell makes the points of each cell one run. A warp scans its
// points' shares, and the last lane of each run adds their sums to the output. So contention hardly matters,
// and the atomics go through the grid in order, but every point crosses device memory about ten times.

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "variants/grid_binning/kernels.cuh"

namespace tally::grid_binning {
namespace {

constexpr u64 most_sorted = 1 << 24;  // points at a time

// A rejected point gets the cell after the last. The copy of a point can be gathered with one access.
template <class T, u32 Dims>
__global__ void make_pairs(Setup setup, Points<T, Dims> points, u32* cells, u32* order,
                           Point<T, Dims>* copies) {
  const u64 i = thread_index();
  if (i >= points.size()) return;
  Located<Dims> at;
  order[i] = i;
  copies[i] = points[i];
  cells[i] = locate(setup, copies[i], at) ? cell_of(setup, at.below) : setup.cells();
}

template <class T, u32 Dims>
__global__ void add_runs(Setup setup, Span<const u32> sorted, const Point<T, Dims>* points, double* bins,
                         u64* rejected) {
  const u64 i = thread_index();
  Located<Dims> at{};
  const bool on_grid = i < sorted.size() && locate(setup, points[sorted[i]], at);
  add_from_warp(rejected, i < sorted.size() && !on_grid ? 1 : 0);
  const u32 run = __match_any_sync(all_lanes, on_grid ? cell_of(setup, at.below) : ~0U);
  const u32 place_in_run = lane_index() - (__ffs(static_cast<int>(run)) - 1);
  const u32 farthest = warp_max(place_in_run);
#pragma unroll
  for (u32 corner = 0; corner < 1U << Dims; ++corner) {
    double sum = on_grid ? share_of(at, corner) : 0;
    for (u32 distance = 1; distance <= farthest; distance *= 2) {
      const double below = __shfl_up_sync(all_lanes, sum, distance);
      if (place_in_run >= distance) sum += below;
    }
    if (run >> lane_index() == 1 && sum != 0) atomicAdd(&bins[cell_of(setup, at.below, corner)], sum);
  }
}

template <class T, u32 Dims>
class SortScan {
 public:
  SortScan(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        batch_(std::clamp<u64>(capacity, 1, most_sorted)),
        cells_(resources.buffer<u32>(2 * batch_)),
        order_(resources.buffer<u32>(2 * batch_)),
        points_(resources.buffer<Point<T, Dims>>(batch_)) {
    cub::DoubleBuffer<u32> values;
    workspace_ = resources.buffer<std::byte>(sort(values, batch_, nullptr));
  }

  void operator()(const Points<T, Dims>& points, Output& output, Stream stream) const {
    clear_output(output, stream);
    for (u64 first = 0; first < points.size(); first += batch_) {
      const Points<T, Dims> part = points.part(first, batch_);
      launch(make_pairs<T, Dims>, grid_over(part.size()), stream, setup_, part, cells_.data(), order_.data(),
             points_.data());
      cub::DoubleBuffer<u32> values(order_.data(), order_.data() + batch_);
      sort(values, part.size(), stream);
      launch(add_runs<T, Dims>, grid_over(part.size()), stream, setup_,
             Span<const u32>(values.Current(), part.size()), points_.data(), output.bins.data(),
             output.rejected.data());
    }
  }

 private:
  // While the workspace is null, CUB only reports its size.
  std::size_t sort(cub::DoubleBuffer<u32>& values, u64 count, Stream stream) const {
    cub::DoubleBuffer<u32> keys(cells_.data(), cells_.data() + batch_);
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceRadixSort::SortPairs(workspace_.data(), bytes, keys, values,
                                               static_cast<int>(count), 0, std::bit_width(setup_.cells()),
                                               stream));
    return bytes;
  }

  Setup setup_;
  u64 batch_;
  Buffer<u32> cells_;
  Buffer<u32> order_;
  Buffer<Point<T, Dims>> points_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(ByShape<SortScan>, .summary = "Radix sort by cell, then a segmented scan in each warp",
              .sums = Summing::float64);

}  // namespace
}  // namespace tally::grid_binning
