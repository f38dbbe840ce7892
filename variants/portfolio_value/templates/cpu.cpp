// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop looks each name up in a table with linear probing.

#include "variants/portfolio_value/open_table.hpp"
#include "variants/portfolio_value/plain_loop.hpp"

namespace tally::portfolio_value {
namespace {

// AnyWidth picks the one whose names are `Words` 64-bit words long.
template <u32 Words>
struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : slots(build_open_table<Words>(setup, resources)) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(const Input& input, Output& output, Stream) const {
    const OpenTable<Words> table{slots.span()};
    sum_portfolios(input, output.totals_for(input), [&](u64 position) {
      return table.find(Name<Words>::at(input.names, position)).times(input.weights[position]);
    });
  }

  Buffer<OpenSlot<Words>> slots;
};

TALLY_VARIANT(AnyWidth<Mine>, .summary = "Your idea, in a line", .sums = Summing::float64);

}  // namespace
}  // namespace tally::portfolio_value
