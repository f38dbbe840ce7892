// Gather instead of scatter. Each block takes a slice of the text, and each of its threads counts one byte
// value in the whole slice, which the texture cache broadcasts to the warp. There is no contention on any
// input, but every byte is compared 256 times.

#include "harness/api/cuda/texture.cuh"
#include "variants/byte_histogram/detail/kernels.cuh"

namespace tally::byte_histogram {
namespace {

// SWAR: sets the top bit of each byte of `word` that differs from the same byte of `wanted`.
__device__ u32 differing(u32 word, u32 wanted) {
  const u32 bits = word ^ wanted;
  return (((bits & 0x7F7F7F7F) + 0x7F7F7F7F) | bits) & 0x80808080;
}

// The first block also takes the bytes outside the texture.
__global__ void __launch_bounds__(byte_values)
    gather(cudaTextureObject_t texture, u32 texels, Bytes head, Bytes tail, u64* counts) {
  const u32 value = threadIdx.x;
  const u32 wanted = value * 0x01010101;
  const u32 slice = (texels + gridDim.x - 1) / gridDim.x;
  const u32 first = min(blockIdx.x * slice, texels);
  const u32 last = min(first + slice, texels);
  u64 total = u64{last - first} * chunk_bytes;
#pragma unroll 8
  for (u32 texel = first; texel < last; ++texel) {
    const uint4 v = tex1Dfetch<uint4>(texture, static_cast<int>(texel));
    total -= __popc(differing(v.x, wanted) | differing(v.y, wanted) >> 1) +
             __popc(differing(v.z, wanted) | differing(v.w, wanted) >> 1);
  }
  if (blockIdx.x == 0) {
    for (const u8 byte : head) total += byte == value ? 1 : 0;
    for (const u8 byte : tail) total += byte == value ? 1 : 0;
  }
  if (total != 0) atomic_add(&counts[value], total);
}

class TextureBroadcast {
 public:
  TextureBroadcast(const Setup&, u64 /*capacity*/, Resources& resources)
      : residency_(gather, byte_values, 0, resources.device()), view_(resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) {
    constexpr u64 min_texels_per_block = 16;
    view_.bind(input.text, stream);
    reset(output.counts.span(), 0, stream);
    view_.for_each_piece([&](const auto& piece, Bytes head, Bytes tail) {
      launch(gather, residency_.grid_for(piece.texels, min_texels_per_block), stream, piece.texture,
             piece.texels, head, tail, output.counts.data());
    });
  }

 private:
  Residency residency_;
  TextureView<u8, uint4> view_;
};

TALLY_VARIANT(TextureBroadcast,
              .summary = "One thread per byte value; all threads read every byte through a texture",
              .reproducible = true);

}  // namespace
}  // namespace tally::byte_histogram
