// Each thread runs the plain loop over stretches of the text, until one of them finds a match.

#include "variants/find_first/detail/threaded.hpp"
#include "variants/find_first/plain_loop.hpp"

namespace tally::find_first {
namespace {

class OpenMp {
 public:
  OpenMp(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(setup.needle), threads_(resources.threads()) {}

  void operator()(Input input, Output& output, Stream) const {
    const auto in_stretch = [&](u64 first, u64 last, const std::atomic<u64>& lowest) {
      constexpr u64 step = 4096;  // between looks at what the other threads have found
      u64 found = not_found;
      for (; first < std::min(last, lowest.load()) && found == not_found; first += step)
        found = try_each_start(input.text, needle_, first, std::min(first + step, last));
      return found;
    };
    output.offset[0] = search_on_threads(count_starts(input.text, needle_), threads_, in_stretch);
  }

 private:
  Bytes needle_;
  int threads_;
};

TALLY_VARIANT(OpenMp, .summary = "The plain loop on every thread, which all stop at a match",
              .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::find_first
