// The plain loop on one core: one table, and one increment per byte. Increments of the same counter wait for
// each other (store-to-load forwarding), so a run of one value is its worst case.

#include <algorithm>

#include "variants/byte_histogram/detail/plain_loop.hpp"

namespace tally::byte_histogram {
namespace {

struct Serial {
  Serial(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    std::ranges::fill(output.counts.span(), 0);
    add_bytes(input.text, output.counts.data());
  }
};

TALLY_VARIANT(Serial, .summary = "The plain loop", .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
