// CUB's DeviceReduce::Sum over a transform iterator, which gives the number of word starts in each aligned 16
// bytes. The map is fused into the reduction, so nothing is written in between. An iterator over single bytes
// is five times slower.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "variants/word_count/detail/kernels.cuh"

namespace tally::word_count {
namespace {

struct StartsInChunk {
  Bytes text;

  __device__ u64 operator()(u64 i) const {
    const Chunk chunk = load_chunk(text, i);
    return __popc(starts_in(text, chunk, is_ascii(chunk)));
  }
};

class CubTransformReduce {
 public:
  CubTransformReduce(const Setup&, u64 capacity, Resources& resources) {
    workspace_ = resources.buffer<std::byte>(reduce({nullptr, capacity + row_bytes}, nullptr, nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    reduce(input.text, output.words.data(), stream);
  }

 private:
  // While the workspace is null, CUB only reports the size that it needs.
  std::size_t reduce(Bytes text, u64* words, Stream stream) const {
    using Counts = thrust::transform_iterator<StartsInChunk, thrust::counting_iterator<u64>, u64, u64>;
    const Counts counts(thrust::counting_iterator<u64>(0), StartsInChunk{text});
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceReduce::Sum(workspace_.data(), bytes, counts, words, count_rows(text) * warp_lanes,
                                      stream));
    return bytes;
  }

  Buffer<std::byte> workspace_;
};

TALLY_VARIANT(CubTransformReduce, .summary = "CUB's reduction over a transform of the offsets",
              .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::word_count
