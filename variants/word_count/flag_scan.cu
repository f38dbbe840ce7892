// Flag where words start, and scan the flags. The last sum is the count. The scan also numbers every
// word, which a tokeniser would want and a count does not: seven bytes move for each byte of text.

#include "harness/api/cuda/scanned_flags.cuh"
#include "variants/word_count/detail/flags.cuh"

namespace tally::word_count {
namespace {

class FlagScan {
 public:
  FlagScan(const Setup&, u64 capacity, Resources& resources)
      : flagger_(resources.device()), scanned_(Flagger::most_flags(capacity), resources) {}

  void operator()(Input input, Output& output, Stream stream) const {
    flagger_.count_words(input.text, scanned_.flags(), output, stream, [&](u64 count) {
      scanned_.scan(count, stream);
      return scanned_.counts() + count;
    });
  }

 private:
  Flagger flagger_;
  ScannedFlags scanned_;
};

TALLY_VARIANT(FlagScan, .summary = "A flag where each word starts, then a scan", .reproducible = true);

}  // namespace
}  // namespace tally::word_count
