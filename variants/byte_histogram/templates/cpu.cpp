// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop adds one to the count of each byte.

#include <algorithm>

#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {
namespace {

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup&, u64 /*capacity*/, Resources&) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(Input input, Output& output, Stream) const {
    const Span<u64> counts = output.counts.span();
    std::ranges::fill(counts, 0);
    for (const u8 byte : input.text) ++counts[byte];
  }
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line");

}  // namespace
}  // namespace tally::byte_histogram
