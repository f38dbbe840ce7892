// The loop of `serial` and `openmp`: the plain loop, with linear probing.
#pragma once

#include "variants/portfolio_value/open_table.hpp"
#include "variants/portfolio_value/plain_loop.hpp"

namespace tally::portfolio_value {

template <u32 Words>
class OpenLoop {
 public:
  OpenLoop(const Setup& setup, Resources& resources) : slots_(build_open_table<Words>(setup, resources)) {}

  void operator()(const Input& input, Span<Total> totals) const {
    const OpenTable<Words> table{slots_.span()};
    sum_portfolios(input, totals, [&](u64 i) {
      return table.find(Name<Words>::at(input.names, i)).times(input.weights[i]);
    });
  }

 private:
  Buffer<OpenSlot<Words>> slots_;
};

}  // namespace tally::portfolio_value
