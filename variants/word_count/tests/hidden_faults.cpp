// A variant that is wrong only at some tunings, and whose shortest failing input is not in the first verify
// case that fails.

#include <unistd.h>

#include <csignal>
#include <utility>

#include "variants/word_count/detail/plain_loop.hpp"

namespace tally::word_count {
namespace {

enum Fault : std::uint8_t { none, miscount, crash, hang, stale };

// small/every_byte, one input of 98,688 bytes, comes before the shorter ones of small/lengths.
constexpr u64 least_faulty_length = 33;

class Hidden {
 public:
  Hidden(const Setup&, u64 /*capacity*/, Resources& resources) : fault_(resources.tuning("fault")) {}

  void operator()(Input input, Output& output, Stream) {
    output.words[0] = count_starts(input.text, 0, input.text.size());
    if (input.text.size() < least_faulty_length) return;
    if (fault_ == miscount || (fault_ == stale && std::exchange(called_, true))) ++output.words[0];
    if (fault_ == crash) std::raise(SIGSEGV);
    if (fault_ == hang) pause();
  }

 private:
  i64 fault_;
  bool called_ = false;
};

TALLY_VARIANT(Hidden, .summary = "Wrong on purpose at any tuning but the standard one",
              .tunables = {{"fault", none, {none, miscount, crash, hang, stale}}});

}  // namespace
}  // namespace tally::word_count
