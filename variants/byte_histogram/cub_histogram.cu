// CUB's DeviceHistogram::HistogramEven. It is given 32-bit counters, whose shared-memory atomics are native,
// and pieces too short to overflow them. A small kernel adds each piece's counts to the 64-bit output.

#include <cub/device/device_histogram.cuh>

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

__global__ void add_piece(const u32* piece_counts, bool first, u64* counts) {
  counts[threadIdx.x] = (first ? 0 : counts[threadIdx.x]) + piece_counts[threadIdx.x];
}

class CubHistogram {
 public:
  CubHistogram(const Setup&, u64 /*capacity*/, Resources& resources)
      : piece_counts_(resources.buffer<u32>(byte_values)) {
    workspace_ = resources.buffer<std::byte>(count({nullptr, max_int_bytes}, nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    if (input.text.empty()) reset(output.counts.span(), 0, stream);
    for_each_piece(input.text, max_int_bytes, [&](Bytes piece) {
      count(piece, stream);
      launch(add_piece, {1, byte_values}, stream, piece_counts_.data(), piece.data() == input.text.data(),
             output.counts.data());
    });
  }

 private:
  // While the workspace is null, CUB only reports the size that it needs.
  std::size_t count(Bytes piece, Stream stream) const {
    std::size_t bytes = workspace_.size();
    constexpr int levels = byte_values + 1;
    TALLY_CUDA(cub::DeviceHistogram::HistogramEven(workspace_.data(), bytes, piece.data(),
                                                   piece_counts_.data(), levels, 0, levels - 1,
                                                   static_cast<int>(piece.size()), stream));
    return bytes;
  }

  Buffer<u32> piece_counts_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(CubHistogram, .summary = "CUB's histogram", .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
