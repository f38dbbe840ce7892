// The naive search with OpenMP and early exit. Each thread runs the plain loop over ranges of the text, until
// one finds a match. Periodic text still costs up to a needle's length at every offset.

#include "variants/find_first/detail/threaded.hpp"
#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {
namespace {

class OpenMp {
 public:
  OpenMp(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(setup.needle), threads_(resources.threads()) {}

  void operator()(Input input, Output& output, Stream) const {
    const auto search_range = [&](u64 first, u64 last, const std::atomic<u64>& lowest) {
      constexpr u64 step = 4096;  // offsets between checks for another thread's match
      u64 found = not_found;
      for (; first < std::min(last, lowest.load()) && found == not_found; first += step)
        found = try_each_start(input.text, needle_, first, std::min(first + step, last));
      return found;
    };
    output.offset[0] = search_on_threads(count_starts(input.text, needle_), threads_, search_range);
  }

 private:
  Bytes needle_;
  int threads_;
};

TALLY_VARIANT(OpenMp, .summary = "The plain loop on every thread, with early exit", .reproducible = true,
              .threaded = true);

}  // namespace
}  // namespace tally::find_first
