// The library peer. CUB's histogram takes no weights, so this is the usual recipe for a weighted one: radix
// sort by bin, then reduce by key. The sort is most of the cost, and uses the same short keys as `sort_scan`.

#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "variants/linear_binning/detail/sorted_samples.cuh"

namespace tally::linear_binning {
namespace {

// The reduction's result: the bins that have samples, ascending, and the sum of each.
struct Runs {
  u32* bins;
  u64* sums;
  u32* count;

  __device__ u64 operator()(u32 bin, u32 /*end*/) const {
    u32 low = 0;
    for (u32 high = *count; high - low > 1;) {
      const u32 middle = (low + high) / 2;
      (bins[middle] <= bin ? low : high) = middle;
    }
    return sums[low];
  }
};

class CubSortReduce {
 public:
  CubSortReduce(const Setup& setup, u64 capacity, Resources& resources)
      : sorter_(setup, capacity, resources),
        bins_(resources.buffer<u32>(setup.bins + 1)),
        sums_(resources.buffer<u64>(setup.bins + 1)),
        count_(resources.buffer<u32>(1)) {
    workspace_ = resources.buffer<std::byte>(reduce(sorter_.largest_batch(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    sorter_.run(input, Sums(output), stream, [&](SortedKeys sorted) {
      reduce(sorted, stream);
      return Runs{bins_.data(), sums_.data(), count_.data()};
    });
  }

 private:
  // While the workspace is null, CUB only reports its size.
  std::size_t reduce(SortedKeys sorted, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceReduce::ReduceByKey(workspace_.data(), bytes, sorted.bins(), bins_.data(),
                                              sorted.fractions(), sums_.data(), count_.data(),
                                              cuda::std::plus<>{}, sorted.count, stream));
    return bytes;
  }

  Sorter sorter_;
  Buffer<u32> bins_;
  Buffer<u64> sums_;
  Buffer<u32> count_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(CubSortReduce, .summary = "CUB's radix sort and reduce-by-key", .role = Role::peer,
              .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
