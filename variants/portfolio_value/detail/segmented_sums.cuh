// A segmented reduction by portfolio, fused with any kind of lookup. Every warp takes an equal share of the
// batch (merge path) and writes the totals that end there. A second, tiny kernel adds each warp's carry-out.
// `Terms` says how to get a position's term:
//
//   rows                      how many rows of 32 positions a warp has in flight
//   prepare()                 the whole block calls it first
//   load(input, i)            reads position i
//   fetch(loaded)             starts its lookup; called for every row before the first finish()
//   finish(loaded, fetched)   gives its Total
//
// Whole warps call the last two, with zeros in place of positions outside their share.
#pragma once

#include "variants/portfolio_value/detail/running_sums.cuh"
#include "variants/portfolio_value/kernels.cuh"

namespace tally::portfolio_value {

// A warp's part of the portfolio that continues past its share.
struct Carry {
  u64 portfolio;
  Total total;
};

// The most that fit in 64 registers per thread.
template <u32 Words>
inline constexpr u32 rows_in_flight = Words == 1 ? 3 : 4 / Words;

// Terms for any table that has find(name).
template <u32 Words, class Table>
struct TableTerms {
  static constexpr u32 rows = rows_in_flight<Words>;

  Table table;

  __device__ void prepare() const {}
  __device__ Position<Words> load(const Input& input, u64 i) const { return load_position<Words>(input, i); }
  __device__ Found fetch(const Position<Words>& position) const { return table.find(position.name); }
  __device__ Total finish(const Position<Words>& position, const Found& found) const {
    return found.times(position.weight);
  }
};

template <class Terms>
__global__ void __launch_bounds__(longest_block)
    sum_shares(const __grid_constant__ Input input, Terms terms, Total* totals, Carry* carries) {
  constexpr u32 rows = Terms::rows;
  const Share share = share_of_warp(input);
  if (lane_index() == 0) carries[thread_index() / warp_lanes].portfolio = share.last.portfolio;
  // Rows start on a multiple of 32, which keeps their loads to whole cache lines.
  const u64 base = share.first.position / warp_lanes * warp_lanes;
  const auto lowest = static_cast<u32>(share.first.position - base);
  const auto count = static_cast<u32>(share.last.position - share.first.position);
  const auto in_share = [&](u32 first) { return first + lane_index() - lowest < count; };

  using Loaded = decltype(terms.load(input, 0));
  Loaded loaded[rows];
  const auto load_rows = [&](u32 first) {
    const auto load_where = [&](const auto& wanted) {
      const u64 i = base + first + lane_index();
#pragma unroll
      for (u32 r = 0; r < rows; ++r)
        loaded[r] = wanted(first + r * warp_lanes) ? terms.load(input, i + u64{r} * warp_lanes) : Loaded{};
    };
    // Without a test for each row, the loads share their address arithmetic.
    if (first != 0 && first + rows * warp_lanes <= lowest + count)
      return load_where([](u32) { return true; });
    load_where(in_share);
  };
  load_rows(0);
  RunningSums sums(input, share, base, totals);
  terms.prepare();
  let_next_kernel_start();

  // At least one round, since portfolios may end in a share that has no positions.
  for (u32 first = 0; first == 0 || first < lowest + count; first += rows * warp_lanes) {
    decltype(terms.fetch(loaded[0])) fetched[rows];
    Term found[rows];
#pragma unroll
    for (u32 r = 0; r < rows; ++r) fetched[r] = terms.fetch(loaded[r]);
#pragma unroll
    for (u32 r = 0; r < rows; ++r) {
      const Total part = terms.finish(loaded[r], fetched[r]);
      // Outside the share the weight is zero.
      found[r] = {part.value, part.change,
                  in_share(first + r * warp_lanes) ? static_cast<u32>(part.missing) : 0};
    }
    load_rows(first + rows * warp_lanes);
#pragma unroll
    for (u32 r = 0; r < rows; ++r) sums.add_row(first + r * warp_lanes, found[r]);
  }
  sums.write_sum(&carries[thread_index() / warp_lanes].total);
}

// One warp per carry. The warp with a portfolio's first carry adds all of that portfolio's carries.
static __global__ void add_carries(Span<const Carry> carries, Span<Total> totals) {
  wait_for_previous_kernel();
  const u64 first = thread_index() / warp_lanes;
  if (first >= carries.size()) return;
  const u64 portfolio = carries[first].portfolio;
  if (portfolio >= totals.size() || (first > 0 && carries[first - 1].portfolio == portfolio)) return;
  Total sum;
  for (u64 i = first + lane_index(); i < carries.size() && carries[i].portfolio == portfolio; i += warp_lanes)
    sum += carries[i].total;
  sum = {warp_sum(sum.value), warp_sum(sum.change), warp_sum(sum.missing)};
  if (lane_index() == 0) totals[portfolio] += sum;
}

template <class Terms>
class SegmentedSums {
 public:
  explicit SegmentedSums(Resources& resources, u64 threads = longest_block, u64 shared_bytes = 0)
      : residency_(sum_shares<Terms>, threads, shared_bytes, resources.device()),
        carries_(resources.buffer<Carry>(residency_.blocks * threads / warp_lanes)) {}

  void operator()(const Input& input, const Terms& terms, Span<Total> totals, Stream stream) const {
    if (totals.empty()) return;
    const Grid grid = residency_.grid_for(count_steps(input), residency_.threads);
    const u64 threads = u64{grid.blocks.x} * residency_.threads;
    launch(sum_shares<Terms>, grid, stream, input, terms, totals.data(), carries_.data());
    launch(add_carries, residency_.overlapped(grid_over(threads)), stream,
           Span<const Carry>(carries_.data(), threads / warp_lanes), totals);
  }

 private:
  Residency residency_;
  Buffer<Carry> carries_;
};

}  // namespace tally::portfolio_value
