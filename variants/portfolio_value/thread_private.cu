// One contiguous share per thread, with a private total in registers that is added to the output when the
// portfolio changes. It is the usual "one thread per portfolio", but with equal shares, so a huge portfolio
// does not stall it. Its loads do not coalesce: every lane reads a different cache line.

#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
__global__ void __launch_bounds__(longest_block)
    walk_shares(const Input input, OpenTable<Words> table, Total* totals) {
  // Load a whole 32-byte sector per step, since the cache is too small to keep one for every thread.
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
      if (const u64 current = tracker.portfolio_of(first + n); current != portfolio) {
        add_atomically(&totals[portfolio], total);
        portfolio = current;
        total = {};
      }
      total += table.find(positions[n].name).times(positions[n].weight);
    }
  }
  if (portfolio < input.portfolios()) add_atomically(&totals[portfolio], total);
}

template <u32 Words>
struct ThreadPrivate {
  Buffer<OpenSlot<Words>> slots;
  Residency residency;

  ThreadPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : slots(upload_open_table<Words>(setup, resources)),
        residency(walk_shares<Words>, resources.tuning("block"), 0, resources.device()) {}

  void operator()(const Input& input, Output& output, Stream stream) const {
    launch(walk_shares<Words>, grid_for_batch(residency, input), stream, input,
           OpenTable<Words>{slots.span()}, cleared_totals(input, output, stream).data());
  }
};

TALLY_VARIANT(AnyWidth<ThreadPrivate>,
              .summary = "Every thread walks its own positions, with a total in registers",
              .sums = Summing::float64, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
