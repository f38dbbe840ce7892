// A library peer: cub::DeviceFind::FindIf over the offsets, with the naive comparison as its predicate. One
// wave of blocks strides over the tiles and polls the lowest match, so it exits early without the host.

#include "variants/find_first/detail/kernels.cuh"

#if __has_include(<cub/device/device_find.cuh>)
#define TALLY_HAS_DEVICE_FIND
#include <cub/device/device_find.cuh>
#include <cuda/iterator>
#endif

namespace tally::find_first {
namespace {

#ifdef TALLY_HAS_DEVICE_FIND

struct MatchesAt {
  Bytes text;
  Bytes needle;

  __device__ bool operator()(u64 start) const { return matches_at(text, needle, start); }
};

// CUB answers with the number of items when none matches.
struct ToOffset {
  u64 starts;

  __host__ __device__ u64 operator()(u64 found) const { return found == starts ? not_found : found; }
};

class CubFind {
 public:
  CubFind(const Setup& setup, u64 capacity, Resources& resources) : needle_(upload(setup.needle, resources)) {
    workspace_ = resources.buffer<std::byte>(find({}, capacity, nullptr, nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 starts = count_starts(input.text, needle_.span());
    if (starts == 0) {
      reset(output.offset.span(), not_found, stream);  // CUB would launch an empty grid, which is an error
    } else {
      find(input.text, starts, output.offset.data(), stream);
    }
  }

 private:
  // While the workspace is null, CUB only reports its size.
  std::size_t find(Bytes text, u64 starts, u64* offset, Stream stream) const {
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceFind::FindIf(workspace_.data(), bytes, cuda::counting_iterator<u64>(0),
                                       cuda::make_transform_output_iterator(offset, ToOffset{starts}),
                                       MatchesAt{text, needle_.span()}, starts, stream));
    return bytes;
  }

  Buffer<u8> needle_;
  Buffer<std::byte> workspace_;
};

#else

struct CubFind {
  CubFind(const Setup&, u64 /*capacity*/, Resources&) {
    throw Unavailable(
        "CCCL 3.3 or later was not installed when the program was built; get nvidia-cuda-cccl from PyPI, and "
        "give CMake its folder as TALLY_CCCL_DIR");
  }
  void operator()(Input, Output&, Stream) const {}
};

#endif

TALLY_VARIANT(CubFind, .summary = "cub::DeviceFind over the offsets, with CCCL 3.3 or later",
              .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::find_first
