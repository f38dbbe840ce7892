// Radix sort and segmented scan. Sorting makes each bin one run, whose length is its count, and a scan of the
// fractions leaves their sum at the run's end. There are no atomics, so the distribution hardly matters, but
// every sample crosses device memory about ten times.

#include <cub/device/device_scan.cuh>

#include "variants/linear_binning/detail/sorted_samples.cuh"

namespace tally::linear_binning {
namespace {

struct AtEndOfRun {
  const u64* scanned;
  __device__ u64 operator()(u32 /*bin*/, u32 end) const { return scanned[end - 1]; }
};

struct SameBin {
  __device__ bool operator()(u32 a, u32 b) const { return a == b; }
};

class SortScan {
 public:
  SortScan(const Setup& setup, u64 capacity, Resources& resources)
      : sorter_(setup, capacity, resources), scanned_(resources.buffer<u64>(sorter_.largest_batch().count)) {
    workspace_ = resources.buffer<std::byte>(scan(sorter_.largest_batch(), nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    sorter_.run(input, Sums(output), stream, [&](SortedKeys sorted) {
      scan(sorted, stream);
      return AtEndOfRun{scanned_.data()};
    });
  }

 private:
  // While the workspace is null, CUB only reports its size.
  std::size_t scan(SortedKeys sorted, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceScan::InclusiveSumByKey(workspace_.data(), bytes, sorted.bins(), sorted.fractions(),
                                                  scanned_.data(), sorted.count, SameBin{}, stream));
    return bytes;
  }

  Sorter sorter_;
  Buffer<u64> scanned_;
  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(SortScan, .summary = "Sort, segmented scan, weights from counts and fraction sums",
              .reproducible = true);

}  // namespace
}  // namespace tally::linear_binning
