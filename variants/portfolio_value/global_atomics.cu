// A thread a position adds its terms straight to its portfolio's total with global atomics. Neighbouring
// positions share a portfolio, so a warp's additions queue behind each other, in no fixed order.

#include "variants/portfolio_value/detail/adding_kernel.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
__global__ void add_each(const Input input, OpenTable<Words> table, Total* totals) {
  const Share share = share_of_warp(input);
  PortfolioTracker tracker(input, share.first.portfolio);
  // A hundred million like terms, added to one double in turn, would round past the limit. So a long share
  // that lies within one portfolio is summed first.
  constexpr u64 many = 1024;
  const bool within_one =
      share.first.portfolio == share.last.portfolio && share.last.position - share.first.position >= many;
  Total own;
  for (const u64 i : Strided<u64>{share.first.position + lane_index(), warp_lanes, share.last.position}) {
    const Position<Words> position = load_position<Words>(input, i);
    const Total term = table.find(position.name).times(position.weight);
    if (within_one) {
      own += term;
    } else {
      add_atomically(&totals[tracker.portfolio_of(i)], term);
    }
  }
  if (within_one) add_atomically(&totals[share.first.portfolio], own);
}

template <u32 Words>
struct GlobalAtomics : AddingKernel<Words> {
  GlobalAtomics(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : AddingKernel<Words>(add_each<Words>, setup, resources) {}
};

TALLY_VARIANT(AnyWidth<GlobalAtomics>, .summary = "A thread a position; double atomics on the totals",
              .sums = Summing::float64, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::portfolio_value
