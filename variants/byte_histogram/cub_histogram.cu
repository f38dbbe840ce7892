// The library's way: CUB's histogram of even bins. It gets 32-bit counters, whose shared-memory atomics
// are native, on pieces that cannot overflow them, and a last step adds those to the output.

#include <cub/device/device_histogram.cuh>

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

__global__ void widen(const u32* narrow, bool first, u64* counts) {
  counts[threadIdx.x] = (first ? 0 : counts[threadIdx.x]) + narrow[threadIdx.x];
}

class CubHistogram {
 public:
  CubHistogram(const Setup&, u64 /*capacity*/, Resources& resources)
      : narrow_(resources.buffer<u32>(byte_values)) {
    workspace_ = resources.buffer<std::byte>(count({nullptr, most_for_int}, nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    if (input.text.empty()) reset(output.counts.span(), 0, stream);
    for_each_piece(input.text, most_for_int, [&](Bytes piece) {
      count(piece, stream);
      launch(widen, {1, byte_values}, stream, narrow_.data(), piece.data() == input.text.data(),
             output.counts.data());
    });
  }

 private:
  // With no workspace yet, CUB only says how much it needs.
  std::size_t count(Bytes piece, Stream stream) const {
    std::size_t bytes = workspace_.size();
    constexpr int levels = byte_values + 1;
    TALLY_CUDA(cub::DeviceHistogram::HistogramEven(workspace_.data(), bytes, piece.data(), narrow_.data(),
                                                   levels, 0, levels - 1, static_cast<int>(piece.size()),
                                                   stream));
    return bytes;
  }

  Buffer<u32> narrow_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(CubHistogram, .summary = "CUB's histogram", .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
