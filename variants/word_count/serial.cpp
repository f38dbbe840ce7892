// The plain loop on one core: count the letters that follow white space. It has no branch per byte, and the
// compiler vectorises it.

#include "variants/word_count/detail/plain_loop.hpp"

namespace tally::word_count {
namespace {

struct Serial {
  Serial(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    output.words[0] = count_starts(input.text, 0, input.text.size());
  }
};

TALLY_VARIANT(Serial, .summary = "The plain loop", .reproducible = true);

}  // namespace
}  // namespace tally::word_count
