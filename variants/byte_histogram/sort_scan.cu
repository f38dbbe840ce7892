// Sort the bytes, and a value's count is the length of its run. Where the runs end is the running sum
// of the counts, so a binary search for each end takes the scan's place. Nothing is atomic here, but
// the radix sort begins with a histogram of its own, and then moves every byte.

#include <cub/device/device_radix_sort.cuh>

#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

__global__ void add_run_lengths(Bytes sorted, u64* counts) {
  __shared__ u32 ends[byte_values];
  const u32 value = threadIdx.x;
  u32 low = 0;
  for (auto high = static_cast<u32>(sorted.size()); low < high;) {
    const u32 middle = (low + high) / 2;
    if (sorted[middle] <= value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  ends[value] = low;
  __syncthreads();
  counts[value] += low - (value == 0 ? 0 : ends[value - 1]);
}

class SortScan {
 public:
  SortScan(const Setup&, u64 capacity, Resources& resources)
      : sorted_(resources.buffer<u8>(std::min(capacity, most_sorted))) {
    workspace_ = resources.buffer<std::byte>(sort(sorted_.span(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    for_each_piece(input.text, most_sorted, [&](Bytes piece) {
      sort(piece, stream);
      launch(add_run_lengths, {1, byte_values}, stream, Bytes(sorted_.data(), piece.size()),
             output.counts.data());
    });
  }

 private:
  static constexpr u64 most_sorted = u64{256} << 20;  // bounds the scratch

  // With no workspace yet, CUB only says how much it needs.
  std::size_t sort(Bytes piece, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceRadixSort::SortKeys(workspace_.data(), bytes, piece.data(), sorted_.data(),
                                              static_cast<int>(piece.size()), 0, 8, stream));
    return bytes;
  }

  Buffer<u8> sorted_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(SortScan, .summary = "Radix sort, then the length of each value's run", .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
