// The baseline: one loop over the positions, with names as integers in a table with open addressing (linear
// probing). Unknown names make the probing loop mispredict.

#include "variants/portfolio_value/detail/open_loop.hpp"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
struct Serial {
  Serial(const Setup& setup, u64 /*capacity*/, Resources& resources) : loop(setup, resources) {}

  void operator()(const Input& input, Output& output, Stream) const { loop(input, output.totals_for(input)); }

  OpenLoop<Words> loop;
};

TALLY_VARIANT(AnyWidth<Serial>, .summary = "One loop; names as integers in a table with linear probing",
              .sums = Summing::float64, .reproducible = true);

}  // namespace
}  // namespace tally::portfolio_value
