// The naive search with the needle in a texture. A warp's threads try neighbouring offsets and need the same
// byte of the needle at the same time, which the texture cache broadcasts. It still loads the text bytewise.

#include "harness/api/cuda/texture.cuh"
#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u32 starts_per_thread = 16;  // whose first bytes are loaded together

__global__ void try_offsets(Bytes text, cudaTextureObject_t needle, int length, u64 starts, u64* lowest) {
  const u8 first_byte = tex1Dfetch<u8>(needle, 0);
  const u64 tile_starts = u64{blockDim.x} * starts_per_thread;
  for (u64 first = blockIdx.x * tile_starts; first < starts; first += gridDim.x * tile_starts) {
    u32 passed = 0;
#pragma unroll
    for (u32 n = 0; n < starts_per_thread; ++n) {
      const u64 start = first + (n * blockDim.x + threadIdx.x);
      passed |= text[min(start, starts - 1)] == first_byte && start < starts ? 1U << n : 0;
    }
    if (found_before(lowest, first)) return;
    for (; passed != 0; passed &= passed - 1) {
      const u64 start = first + ((__ffs(static_cast<int>(passed)) - 1) * blockDim.x + threadIdx.x);
      int i = 1;
      while (i < length && text[start + i] == tex1Dfetch<u8>(needle, i)) ++i;
      if (i < length) continue;
      atomic_min(lowest, start);
      break;
    }
  }
}

class TextureBroadcast {
 public:
  TextureBroadcast(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : storage_(resources.buffer<u8>(setup.needle.size() + resources.device().texture_alignment)),
        residency_(try_offsets, resources.tuning("block"), 0, resources.device()),
        view_(resources.device()) {
    // Put the needle at an aligned address, so that one texture holds all of it.
    u8* const aligned = storage_.data() + storage_.span().head_size(resources.device().texture_alignment);
    needle_ = {aligned, setup.needle.size()};
    TALLY_CUDA(cudaMemcpy(aligned, setup.needle.data(), needle_.size(), cudaMemcpyHostToDevice));
    view_.bind(needle_, nullptr);
  }

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 starts = begin_search(input.text, needle_, output, stream);
    if (starts == 0) return;
    view_.for_each_piece([&](const auto& piece, Bytes, Bytes) {
      launch(try_offsets, residency_.grid_for(starts, u64{residency_.threads} * starts_per_thread), stream,
             input.text, piece.texture, static_cast<int>(piece.texels), starts, output.offset.data());
    });
  }

 private:
  Buffer<u8> storage_;
  Bytes needle_;
  Residency residency_;
  TextureView<u8, u8> view_;
};

TALLY_VARIANT(TextureBroadcast, .summary = "Threads try offsets, and read the needle through a texture",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
