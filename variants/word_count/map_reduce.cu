// Map each byte and its neighbours to a flag, and reduce the flags to their sum. The two steps are
// separate, so the flags are written to memory and read back: three bytes move for each byte of text.

#include <cub/device/device_reduce.cuh>

#include "variants/word_count/detail/flags.cuh"

namespace tally::word_count {
namespace {

class MapReduce {
 public:
  MapReduce(const Setup&, u64 capacity, Resources& resources)
      : flagger_(resources.device()),
        flags_(resources.buffer<u8>(Flagger::most_flags(capacity))),
        sum_(resources.buffer<u32>(1)) {
    workspace_ = resources.buffer<std::byte>(reduce(flags_.size(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    flagger_.count_words(input.text, flags_.data(), output, stream, [&](u64 count) {
      reduce(count, stream);
      return sum_.data();
    });
  }

 private:
  // With no workspace yet, CUB only says how much it needs.
  std::size_t reduce(u64 count, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceReduce::Sum(workspace_.data(), bytes, flags_.data(), sum_.data(),
                                      static_cast<int>(count), stream));
    return bytes;
  }

  Flagger flagger_;
  Buffer<u8> flags_;
  Buffer<u32> sum_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(MapReduce, .summary = "A flag for each byte that starts a word, then a sum",
              .reproducible = true);

}  // namespace
}  // namespace tally::word_count
