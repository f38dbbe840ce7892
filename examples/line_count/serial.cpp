// The standard library's loop on one core.

#include <algorithm>

#include "contract.hpp"

namespace tally::line_count {
namespace {

struct Serial {
  Serial(const Setup&, u64 /*capacity*/, Resources&) {}

  void operator()(Input input, Output& output, Stream) const {
    output.lines[0] = std::ranges::count(input.text, '\n');
  }
};

// `tally solve` runs the champion.
TALLY_VARIANT(Serial, .summary = "std::ranges::count", .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::line_count
