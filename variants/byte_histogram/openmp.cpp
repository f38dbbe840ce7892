// Privatization with OpenMP: each thread runs the plain loop into its own table, and adds that to the output
// at the end. Like `serial`, it is slowest on a run of one value.

#include <algorithm>

#include "harness/api/shares.hpp"
#include "variants/byte_histogram/detail/plain_loop.hpp"

namespace tally::byte_histogram {
namespace {

class OpenMp {
 public:
  OpenMp(const Setup&, u64 /*capacity*/, Resources& resources) : threads_(resources.threads()) {}

  void operator()(Input input, Output& output, Stream) const {
    std::ranges::fill(output.counts.span(), 0);
    share_out(input.text.size(), threads_, [&](Shares& shares) {
      Result mine{};
      while (const auto stretch = shares.next())
        add_bytes(input.text.slice(stretch->first, stretch->last), mine.data());
      add_to_output(mine, output);
    });
  }

 private:
  int threads_;
};

TALLY_VARIANT(OpenMp, .summary = "One private table per thread, then a merge", .reproducible = true,
              .threaded = true);

}  // namespace
}  // namespace tally::byte_histogram
