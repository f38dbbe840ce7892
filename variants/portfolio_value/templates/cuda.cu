// Say here what your idea is. As it stands, this is a plain and correct start:
// a warp sums each portfolio, and looks its names up in a table with linear probing.

#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {
namespace {

// Your idea goes here.
template <u32 Words>
__global__ void sum(const Input input, OpenTable<Words> table, Total* totals) {
  for (const u64 thread : grid_stride(input.portfolios() * warp_lanes)) {
    const u64 portfolio = thread / warp_lanes;
    Total mine;
    for (const u64 i : Strided<u64>{input.start(portfolio) + lane_index(), warp_lanes, input.end(portfolio)})
      mine += table.find(Name<Words>::at(input.names, i)).times(input.weights[i]);
    const Total all{warp_sum(mine.value), warp_sum(mine.change), warp_sum(mine.missing)};
    if (lane_index() == 0) totals[portfolio] = all;
  }
}

// AnyWidth picks the one whose names are `Words` 64-bit words long.
template <u32 Words>
struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : residency(sum<Words>, resources.tuning("block"), 0, resources.device()),
        slots(upload_open_table<Words>(setup, resources)) {}

  // Timed: all work on the input, clearing the output included, queued on `stream`.
  void operator()(const Input& input, Output& output, Stream stream) const {
    launch(sum<Words>, residency.grid_for(input.portfolios() * warp_lanes, residency.threads), stream, input,
           OpenTable<Words>{slots.span()}, output.totals_for(input).data());
  }

  Residency residency;
  Buffer<OpenSlot<Words>> slots;  // on the device
};

TALLY_VARIANT(AnyWidth<Mine>, .summary = "Your idea, in a line", .sums = Summing::float64,
              .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::portfolio_value
