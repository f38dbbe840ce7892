// Samples sorted by bin with CUB's radix sort: the first half of `sort_scan` and `cub_sort_reduce`.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "variants/linear_binning/detail/fixed_point.hpp"
#include "variants/linear_binning/detail/kernels.cuh"

namespace tally::linear_binning {

// Below 1, a key is the sample's fixed-point value. From 1 up, it is the float's bits, offset to continue
// from there. That loses nothing, and few bits tell the bins apart: 15 for 4001 bins, so the sort makes two
// passes instead of four. A rejected sample becomes the grid point after the last.
inline constexpr u32 key_offset = 0x3F800000 - fixed_one;

__device__ inline u32 key_of(float sample, Setup setup) {
  const float x = on_grid(sample, setup.top()) ? sample : static_cast<float>(setup.bins);
  return x < 1 ? __float2uint_rn(x * fixed_one) : __float_as_uint(x) - key_offset;
}

struct BinOfKey {
  __device__ u32 operator()(u32 key) const {
    return key < fixed_one ? 0 : static_cast<u32>(__uint_as_float(key + key_offset));
  }
};

struct FractionOfKey {
  __device__ u64 operator()(u32 key) const {
    const float x = __uint_as_float(key + key_offset);
    return key < fixed_one ? key : static_cast<u32>((x - truncf(x)) * fixed_one);
  }
};

struct SortedKeys {
  const u32* keys;
  int count;

  auto bins() const { return thrust::make_transform_iterator(keys, BinOfKey{}); }
  auto fractions() const { return thrust::make_transform_iterator(keys, FractionOfKey{}); }
};

inline constexpr u32 keys_per_thread = 4;  // loads in flight

static __global__ void make_keys(Span<const float> samples, Setup setup, u32* keys) {
  constexpr u32 each = keys_per_thread;
  const u64 first = u64{blockIdx.x} * blockDim.x * each + threadIdx.x;
  float loaded[each];
#pragma unroll
  for (u32 i = 0; i < each; ++i) {
    const u64 index = first + u64{i} * blockDim.x;
    loaded[i] = index < samples.size() ? samples[index] : 0;
  }
#pragma unroll
  for (u32 i = 0; i < each; ++i) {
    const u64 index = first + u64{i} * blockDim.x;
    if (index < samples.size()) keys[index] = key_of(loaded[i], setup);
  }
}

// One thread per bin. Counts come from where the runs start, and `fraction_sum(bin, end)` gives the sum
// for a bin that has samples, the last of them at end - 1.
template <class Bins, class FractionSum>
__global__ void add_weights(Bins bins, u32 count, FractionSum fraction_sum, Sums sums) {
  const auto bin = static_cast<u32>(thread_index());
  if (bin >= sums.bins.size()) return;
  // Three interleaved binary searches, so that their loads overlap.
  u32 starts[3] = {};
  for (u32 step = 1U << (31 - __clz(static_cast<int>(count))); step != 0; step /= 2) {
#pragma unroll
    for (u32 i = 0; i < 3; ++i) {
      const u32 probe = starts[i] + step;
      if (bins[min(probe, count) - 1] + 1 < bin + i && probe <= count) starts[i] = probe;
    }
  }
  const auto [below, begin, end] = starts;
  sums.bins[bin] += from_fixed(fixed_weight(end - begin, begin == end ? 0 : fraction_sum(bin, end),
                                            below == begin ? 0 : fraction_sum(bin - 1, begin)));
  if (bin == sums.bins.size() - 1) *sums.rejected += count - end;
}

class Sorter {
 public:
  // Longer inputs go in several batches, which bounds the scratch and suits CUB's int counts.
  static constexpr u64 max_batch = u64{1} << 28;

  Sorter(const Setup& setup, u64 capacity, Resources& resources)
      : setup_(setup),
        // The highest power of two among the grid points has the finest bits that tell bins apart.
        first_bit_(std::max(0, 24 - static_cast<int>(std::bit_width(setup.bins)))),
        last_bit_(static_cast<int>(
            std::bit_width(std::bit_cast<u32>(static_cast<float>(setup.bins)) - key_offset))),
        keys_(resources.buffer<u32>(std::min(capacity, max_batch))),
        alternate_keys_(resources.buffer<u32>(keys_.size())) {
    cub::DoubleBuffer<u32> keys(keys_.data(), alternate_keys_.data());
    std::size_t bytes = 0;
    TALLY_CUDA(
        cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, largest_batch().count, first_bit_, last_bit_));
    workspace_ = resources.buffer<std::byte>(bytes);
  }

  // For asking CUB how much workspace a later step needs.
  SortedKeys largest_batch() const { return {keys_.data(), static_cast<int>(keys_.size())}; }

  // `sum_fractions(SortedKeys)` queues the sums of a batch, and returns add_weights' `fraction_sum`.
  template <class SumFractions>
  void run(Input input, Sums sums, Stream stream, SumFractions sum_fractions) const {
    clear_output(sums, stream);
    for (u64 first = 0; first < input.samples.size(); first += max_batch) {
      const SortedKeys sorted = sort(input.samples.slice(first, first + max_batch), stream);
      const auto fraction_sum = sum_fractions(sorted);
      launch(add_weights<decltype(sorted.bins()), std::decay_t<decltype(fraction_sum)>>,
             grid_over(setup_.bins), stream, sorted.bins(), static_cast<u32>(sorted.count), fraction_sum,
             sums);
    }
  }

 private:
  SortedKeys sort(Span<const float> samples, Stream stream) const {
    const auto count = static_cast<int>(samples.size());
    launch(make_keys, grid_over(ceil_div(samples.size(), keys_per_thread)), stream, samples, setup_,
           keys_.data());
    cub::DoubleBuffer<u32> keys(keys_.data(), alternate_keys_.data());
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(
        cub::DeviceRadixSort::SortKeys(workspace_.data(), bytes, keys, count, first_bit_, last_bit_, stream));
    return {keys.Current(), count};
  }

  Setup setup_;
  int first_bit_;
  int last_bit_;
  Buffer<u32> keys_;
  Buffer<u32> alternate_keys_;
  Buffer<std::byte> workspace_;
};

}  // namespace tally::linear_binning
