// Say here what your idea is. As it stands, this is a plain and correct start:
// one loop compares the needle with the text at each offset.

#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {
namespace {

struct Mine {
  // Untimed: allocate from `resources` and build tables here.
  Mine(const Setup& setup, u64 /*capacity*/, Resources&) : needle(setup.needle) {}

  // Timed: all work on the input, clearing the output included. Your idea goes here.
  void operator()(Input input, Output& output, Stream) const {
    const u64 starts = count_starts(input.text, needle);
    u64 start = 0;
    while (start < starts && !matches_at(input.text, needle, start)) ++start;
    output.offset[0] = start < starts ? start : not_found;
  }

  Bytes needle;
};

TALLY_VARIANT(Mine, .summary = "Your idea, in a line");

}  // namespace
}  // namespace tally::find_first
