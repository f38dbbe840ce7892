// The naive search on one core: at each offset, compare bytes until one differs. At worst that costs
// text x needle comparisons.

#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {
namespace {

class Serial {
 public:
  Serial(const Setup& setup, u64 /*capacity*/, Resources&) : needle_(setup.needle) {}

  void operator()(Input input, Output& output, Stream) const {
    output.offset[0] = try_each_start(input.text, needle_, 0, count_starts(input.text, needle_));
  }

 private:
  Bytes needle_;
};

TALLY_VARIANT(Serial, .summary = "The plain loop", .reproducible = true);

}  // namespace
}  // namespace tally::find_first
