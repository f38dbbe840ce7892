// Map, then reduce: one kernel writes a flag for each byte that starts a word, and CUB sums the flags. The
// steps are not fused, so three bytes move per byte of text.

#include <cub/device/device_reduce.cuh>

#include "variants/word_count/detail/flags.cuh"

namespace tally::word_count {
namespace {

class MapReduce {
 public:
  MapReduce(const Setup&, u64 capacity, Resources& resources)
      : start_flags_(resources.device()),
        flags_(resources.buffer<u8>(StartFlags::max_flags(capacity))),
        sum_(resources.buffer<u32>(1)) {
    workspace_ = resources.buffer<std::byte>(reduce(flags_.size(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    start_flags_.count_words(input.text, flags_.data(), output, stream, [&](u64 count) {
      reduce(count, stream);
      return sum_.data();
    });
  }

 private:
  // While the workspace is null, CUB only reports the size that it needs.
  std::size_t reduce(u64 count, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceReduce::Sum(workspace_.data(), bytes, flags_.data(), sum_.data(),
                                      static_cast<int>(count), stream));
    return bytes;
  }

  StartFlags start_flags_;
  Buffer<u8> flags_;
  Buffer<u32> sum_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(MapReduce, .summary = "A flag for each byte that starts a word, then a sum",
              .reproducible = true);

}  // namespace
}  // namespace tally::word_count
