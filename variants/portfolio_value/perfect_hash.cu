// Perfect hashing. The names are known in advance, so a hash can be found that gives each its own slot. A
// lookup is then two loads with no loop, so the lanes of a warp never diverge. The table stays in global
// memory, and it is the slowest kind to build.

#include "variants/portfolio_value/detail/segmented_sums.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
class PerfectHashing {
 public:
  PerfectHashing(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : table_(upload_perfect_table<Words>(setup, resources)), sums_(resources, resources.tuning("block")) {}

  void operator()(const Input& input, Output& output, Stream stream) const {
    sums_(input, {table_.view()}, output.totals_for(input), stream);
  }

 private:
  PerfectArrays<Words> table_;
  SegmentedSums<TableTerms<Words, PerfectTable<Words>>> sums_;
};

TALLY_VARIANT(AnyWidth<PerfectHashing>, .summary = "A perfect hash in global memory: two loads and no loop",
              .sums = Summing::float64, .reproducible = true, .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
