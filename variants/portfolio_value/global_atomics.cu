// Scatter with global atomics. One thread per position looks its name up by linear probing, and adds its
// terms to the portfolio's total. Neighbouring positions share a portfolio, so a warp's atomics contend, and
// they add in no fixed order.

#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
__global__ void add_each(const Input input, OpenTable<Words> table, Total* totals) {
  const Share share = share_of_warp(input);  // an equal, contiguous part of the batch
  PortfolioTracker tracker(input, share.first.portfolio);
  // Adding 100 million equal terms to one double would round past the error limit. So a long share
  // that lies within one portfolio is summed first.
  constexpr u64 long_share = 1024;
  const bool sum_first = share.first.portfolio == share.last.portfolio &&
                         share.last.position - share.first.position >= long_share;
  Total lane_sum;
  for (u64 i = share.first.position + threadIdx.x % warp_lanes; i < share.last.position; i += warp_lanes) {
    const Position<Words> position = load_position<Words>(input, i);
    const Total term = table.find(position.name).times(position.weight);
    if (sum_first) {
      lane_sum += term;
    } else {
      add_atomically(&totals[tracker.portfolio_of(i)], term);
    }
  }
  if (sum_first) add_atomically(&totals[share.first.portfolio], lane_sum);
}

template <u32 Words>
struct GlobalAtomics {
  Buffer<OpenSlot<Words>> slots;
  Residency residency;

  GlobalAtomics(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : slots(upload_open_table<Words>(setup, resources)),
        residency(add_each<Words>, resources.tuning("block"), 0, resources.device()) {}

  void operator()(const Input& input, Output& output, Stream stream) const {
    launch(add_each<Words>, grid_for_batch(residency, input), stream, input, OpenTable<Words>{slots.span()},
           cleared_totals(input, output, stream).data());
  }
};

TALLY_VARIANT(AnyWidth<GlobalAtomics>, .summary = "One thread per position; double atomics on the totals",
              .sums = Summing::float64, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::portfolio_value
