// Privatization with warp aggregation. A block keeps the totals of its portfolios in shared memory, and adds
// them to the output once. A shared atomic on a double is a compare-and-swap loop, so each warp first sums
// the lanes of each portfolio, which costs five rounds of shuffles per 32 positions.

#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {
namespace {

// The totals that a block holds at once.
constexpr u32 block_portfolios = 256;

// The whole warp calls it. Each lane gets the sum of itself and the later lanes of its portfolio.
__device__ Total segmented_suffix_sum(Total total, u32 portfolio) {
  const u32 ends =
      __ballot_sync(all_lanes, __shfl_down_sync(all_lanes, portfolio, 1) != portfolio) | 1U << 31;
  const u32 run = __ffs(static_cast<int>(ends >> lane_index()));
  const u32 missing = __ballot_sync(all_lanes, total.missing != 0) >> lane_index() << (warp_lanes - run);
#pragma unroll
  for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
    const Total later{__shfl_down_sync(all_lanes, total.value, distance),
                      __shfl_down_sync(all_lanes, total.change, distance)};
    if (distance < run) total += later;
  }
  return {total.value, total.change, static_cast<u64>(__popc(missing))};
}

template <u32 Words>
__global__ void __launch_bounds__(longest_block)
    add_by_block(const Input input, OpenTable<Words> table, Total* totals) {
  __shared__ u64 words[block_portfolios * sizeof(Total) / sizeof(u64)];
  auto* const sums = reinterpret_cast<Total*>(words);
  const Share share = find_share<warp_lanes>(input, blockIdx.x, gridDim.x);
  const u64 end = min(share.last.portfolio + 1, input.portfolios());
  for (u64 first = share.first.portfolio; first < end; first += block_portfolios) {
    const auto count = static_cast<u32>(min(u64{block_portfolios}, end - first));
    for (const u32 p : block_stride(count)) sums[p] = {};
    __syncthreads();

    const u64 start = max(share.first.position, input.start(first));
    const u64 stop = min(share.last.position, input.start(first + count));
    PortfolioTracker tracker(input, first);
    for (const u64 row : Strided<u64>{start + threadIdx.x - lane_index(), blockDim.x, stop}) {
      const u64 i = min(row + lane_index(), stop - 1);
      const Position<Words> position = load_position<Words>(input, i);
      const auto portfolio = static_cast<u32>(tracker.portfolio_of(i) - first);
      const Total term = i == row + lane_index() ? table.find(position.name).times(position.weight) : Total{};
      const Total sum = segmented_suffix_sum(term, portfolio);
      if (from_lane_below(portfolio) != portfolio || lane_index() == 0) add_atomically(&sums[portfolio], sum);
    }
    __syncthreads();
    for (const u32 p : block_stride(count)) add_atomically(&totals[first + p], sums[p]);
  }
}

template <u32 Words>
struct SharedPrivate {
  Buffer<OpenSlot<Words>> slots;
  Residency residency;

  SharedPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : slots(upload_open_table<Words>(setup, resources)),
        residency(add_by_block<Words>, resources.tuning("block"), 0, resources.device()) {}

  void operator()(const Input& input, Output& output, Stream stream) const {
    launch(add_by_block<Words>, grid_for_batch(residency, input), stream, input,
           OpenTable<Words>{slots.span()}, cleared_totals(input, output, stream).data());
  }
};

TALLY_VARIANT(AnyWidth<SharedPrivate>,
              .summary = "A block's totals in shared memory, added to the output once",
              .sums = Summing::float64, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::portfolio_value
