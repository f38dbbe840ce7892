// Flags and a prefix sum (scan): flag each word start, and the scan's last sum is the count. The scan also
// numbers every word, which a tokeniser needs and a count does not. It moves seven bytes per byte of text.

#include "harness/api/cuda/scanned_flags.cuh"
#include "variants/word_count/detail/flags.cuh"

namespace tally::word_count {
namespace {

class FlagScan {
 public:
  FlagScan(const Setup&, u64 capacity, Resources& resources)
      : start_flags_(resources.device()), scanned_(StartFlags::max_flags(capacity), resources) {}

  void operator()(Input input, Output& output, Stream stream) const {
    start_flags_.count_words(input.text, scanned_.flags(), output, stream, [&](u64 count) {
      scanned_.scan(count, stream);
      return scanned_.counts() + count;
    });
  }

 private:
  StartFlags start_flags_;
  ScannedFlags scanned_;
};

TALLY_VARIANT(FlagScan, .summary = "A flag where each word starts, then a scan", .reproducible = true);

}  // namespace
}  // namespace tally::word_count
