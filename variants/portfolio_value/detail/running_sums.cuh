// One warp's segmented reduction over its share of a batch, one row of 32 positions at a time. Each lane
// keeps its own sum until a portfolio ends, so only an end costs shuffles. It uses no atomics, and the order
// of the additions is fixed.
#pragma once

#include "variants/portfolio_value/detail/merge_path.cuh"

namespace tally::portfolio_value {

// A position's part of a total.
struct Term {
  double value = 0;
  double change = 0;
  u32 missing = 0;
};

// The whole warp calls every function. Positions count from `base`, and a share has fewer than 2^31.
class RunningSums {
 public:
  __device__ RunningSums(const Input& input, const Share& share, u64 base, Total* totals)
      : input_(input),
        totals_(totals),
        base_(static_cast<u32>(base)),
        window_(share.first.portfolio),
        left_(static_cast<u32>(share.last.portfolio - share.first.portfolio)) {
    load_window();
  }

  // Lane i passes the term of position `first` + i. Writes the totals of the portfolios that end in this row.
  __device__ void add_row(u32 first, Term term) {
    if (next_end_ <= first + warp_lanes) {
      if (first + lane_index() < next_end_) add(term);
      write_sum(&totals_[window_ + done_]);
      u32 start = next_end_;
      advance(1);
      while (next_end_ <= first + warp_lanes) start = write_short_totals(first, start, term);
      if (first + lane_index() < start) return;
    }
    add(term);
  }

  // Adds up the lanes' sums, and restarts them.
  __device__ void write_sum(Total* total) {
    // Even lanes go on with the values and odd lanes with the changes, which halves the shuffles.
    const bool odd = lane_index() % 2 == 1;
    double sum =
        (odd ? sum_.change : sum_.value) + __shfl_xor_sync(all_lanes, odd ? sum_.value : sum_.change, 1);
#pragma unroll
    for (int distance = 2; distance < warp_lanes; distance *= 2)
      sum += __shfl_xor_sync(all_lanes, sum, distance);
    const u32 missing = warp_sum(sum_.missing);
    if (lane_index() < 2) *(odd ? &total->change : &total->value) = sum;
    if (lane_index() == 0) total->missing = missing;
    sum_ = {};
  }

 private:
  static constexpr u32 never = ~u32{0};

  __device__ void add(const Term& term) {
    sum_ = {sum_.value + term.value, sum_.change + term.change, sum_.missing + term.missing};
  }

  // The lanes hold the ends of a window of 32 portfolios.
  __device__ void load_window() {
    my_end_ = lane_index() < left_ ? static_cast<u32>(input_.end(window_ + lane_index())) - base_ : never;
    done_ = 0;
    next_end_ = __shfl_sync(all_lanes, my_end_, 0);
  }

  __device__ void advance(u32 portfolios) {
    done_ += portfolios;
    if (done_ < warp_lanes) {
      next_end_ = __shfl_sync(all_lanes, my_end_, static_cast<int>(done_));
    } else {
      window_ += warp_lanes;
      left_ -= warp_lanes;
      load_window();
    }
  }

  // Writes the portfolios that lie wholly in this row, from position `start` on. One lane takes each, and
  // collects its terms by shuffles. Returns where the last ends.
  __device__ u32 write_short_totals(u32 first, u32 start, const Term& term) {
    const bool mine = lane_index() >= done_ && my_end_ <= first + warp_lanes;
    const u32 end_below = from_lane_below(my_end_);
    Total total;
    for (u32 i = lane_index() == done_ ? start : end_below; __any_sync(all_lanes, mine && i < my_end_) != 0;
         ++i) {
      const auto lane = static_cast<int>(i - first);
      const Total part{__shfl_sync(all_lanes, term.value, lane), __shfl_sync(all_lanes, term.change, lane),
                       __shfl_sync(all_lanes, term.missing, lane)};
      if (i < my_end_) total += part;
    }
    if (mine) totals_[window_ + lane_index()] = total;
    const u32 count = __popc(__ballot_sync(all_lanes, mine));
    const u32 end = __shfl_sync(all_lanes, my_end_, static_cast<int>(done_ + count - 1));
    advance(count);
    return end;
  }

  const Input& input_;
  Total* totals_;
  u32 base_;  // its low half is enough for differences
  u64 window_;
  u32 left_;  // portfolios that end in the share, from the window on
  u32 my_end_ = 0;
  u32 done_ = 0;  // portfolios of the window that are written
  u32 next_end_ = 0;
  Term sum_;
};

}  // namespace tally::portfolio_value
