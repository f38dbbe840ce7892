// Every thread walks a contiguous share of the batch with a total in its registers, and adds it to the
// output when the portfolio changes. It is the thread a portfolio that people write first, but with equal
// shares, so that a huge portfolio is no trap. Every lane reads a different cache line.

#include "variants/portfolio_value/detail/adding_kernel.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
__global__ void __launch_bounds__(longest_block)
    walk_shares(const Input input, OpenTable<Words> table, Total* totals) {
  // Whole sectors at once, since the cache would not keep every thread's until its next step.
  constexpr u32 step = 4;
  const Share share = find_share<1>(input, thread_index(), u64{gridDim.x} * blockDim.x);
  const auto in_share = [&](u64 i) { return i >= share.first.position && i < share.last.position; };
  PortfolioTracker tracker(input, share.first.portfolio);
  u64 portfolio = share.first.portfolio;
  Total total;
  for (u64 first = share.first.position / step * step; first < share.last.position; first += step) {
    Position<Words> positions[step] = {};
#pragma unroll
    for (u32 n = 0; n < step; ++n) {
      if (in_share(first + n))
        positions[n] = {Name<Words>::at(input.names, first + n), input.weights[first + n]};
    }
#pragma unroll
    for (u32 n = 0; n < step; ++n) {
      if (!in_share(first + n)) continue;
      if (const u64 holder = tracker.portfolio_of(first + n); holder != portfolio) {
        add_atomically(&totals[portfolio], total);
        portfolio = holder;
        total = {};
      }
      total += table.find(positions[n].name).times(positions[n].weight);
    }
  }
  if (portfolio < input.portfolios()) add_atomically(&totals[portfolio], total);
}

template <u32 Words>
struct ThreadPrivate : AddingKernel<Words> {
  ThreadPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : AddingKernel<Words>(walk_shares<Words>, setup, resources) {}
};

TALLY_VARIANT(AnyWidth<ThreadPrivate>,
              .summary = "Every thread walks its own positions, with a total in registers",
              .sums = Summing::float64, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
