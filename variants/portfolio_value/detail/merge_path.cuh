// Merge path load balancing: equal shares of a batch, whatever the sizes of its portfolios. The path is one
// sequence of steps: a portfolio's positions, then its end, then the next one's positions. A share is a run
// of those steps.
#pragma once

#include "harness/api/cuda/threads.cuh"
#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {

// A point on the path: how many portfolios have ended, and how many positions have passed.
struct PathPoint {
  u64 portfolio;
  u64 position;
};

// The portfolios [first.portfolio, last.portfolio) end in it, and last.portfolio goes on after it.
struct Share {
  PathPoint first;
  PathPoint last;
};

TALLY_HOST_DEVICE inline u64 count_steps(const Input& input) {
  return input.positions() + input.portfolios();
}

// The point after `steps` steps. One lane makes a binary search, and a whole warp a 33-way search.
template <u32 Lanes>
__device__ PathPoint search_path(const Input& input, u64 steps) {
  u64 low = 0;
  u64 high = input.portfolios();
  while (low < high) {
    const u64 stride = (high - low) / (Lanes + 1) + 1;
    const u64 probe = low + (threadIdx.x % Lanes + 1) * stride - 1;
    const bool ended = probe < high && input.end(probe) + probe < steps;
    const u32 passed = Lanes == 1 ? (ended ? 1 : 0) : __popc(__ballot_sync(all_lanes, ended));
    low += passed * stride;
    if (passed < Lanes) high = min(high, low + stride - 1);
  }
  return {low, steps - low};
}

// Share `index` of `count`.
template <u32 Lanes>
__device__ Share find_share(const Input& input, u64 index, u64 count) {
  const u64 steps = count_steps(input);
  const u64 each = ceil_div(steps, count);
  return {search_path<Lanes>(input, min(steps, index * each)),
          search_path<Lanes>(input, min(steps, (index + 1) * each))};
}

// The whole warp calls it.
__device__ inline Share share_of_warp(const Input& input) {
  return find_share<warp_lanes>(input, thread_index() / warp_lanes, u64{gridDim.x} * blockDim.x / warp_lanes);
}

// Finds the portfolio of each of a thread's positions, which must come in ascending order.
class PortfolioTracker {
 public:
  __device__ PortfolioTracker(const Input& input, u64 first_portfolio)
      : input_(input), next_(first_portfolio) {}

  __device__ u64 portfolio_of(u64 position) {
    while (end_ <= position) end_ = input_.end(next_++);
    return next_ - 1;
  }

 private:
  const Input& input_;
  u64 next_;
  u64 end_ = 0;
};

}  // namespace tally::portfolio_value
