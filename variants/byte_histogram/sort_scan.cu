// Radix sort, then run lengths: once the bytes are sorted, a value's count is the length of its run. The ends
// of the runs are the prefix sum of the counts, so a binary search for each end replaces the scan. This needs
// no atomics of its own, but the sort begins with a histogram and then moves every byte.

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
      : sorted_(resources.buffer<u8>(std::min(capacity, max_sort_bytes))) {
    workspace_ = resources.buffer<std::byte>(sort(sorted_.span(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    reset(output.counts.span(), 0, stream);
    for_each_piece(input.text, max_sort_bytes, [&](Bytes piece) {
      sort(piece, stream);
      launch(add_run_lengths, {1, byte_values}, stream, Bytes(sorted_.data(), piece.size()),
             output.counts.data());
    });
  }

 private:
  static constexpr u64 max_sort_bytes = u64{256} << 20;  // limits the scratch memory

  // While the workspace is null, CUB only reports the size that it needs.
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
