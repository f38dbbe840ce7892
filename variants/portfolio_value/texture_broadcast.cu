// Linear probing through a texture, which is the old advice for scattered reads of constant data. Lanes that
// need the same slot share one fetch. Textures and plain loads now use the same cache, and a warp still waits
// for its longest probe.

#include <cstring>

#include "harness/api/cuda/texture.cuh"
#include "variants/portfolio_value/detail/segmented_sums.cuh"

namespace tally::portfolio_value {
namespace {

template <u32 Words>
struct TextureTable {
  static constexpr u32 slot_texels = sizeof(OpenSlot<Words>) / sizeof(uint4);

  cudaTextureObject_t texture;
  u32 slots;

  __device__ Found find(const Name<Words>& name) const {
    return probe(name, slots, [this](u32 i) {
      uint4 texels[slot_texels];
#pragma unroll
      for (u32 t = 0; t < slot_texels; ++t)
        texels[t] = tex1Dfetch<uint4>(texture, static_cast<int>(i * slot_texels + t));
      OpenSlot<Words> slot;
      memcpy(&slot, texels, sizeof slot);
      return slot;
    });
  }
};

template <u32 Words>
class TextureBroadcast {
 public:
  TextureBroadcast(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : view_(resources.device()), sums_(resources, resources.tuning("block")) {
    const Buffer<OpenSlot<Words>> slots = build_open_table<Words>(setup, resources);
    const u64 texels = slots.size() * TextureTable<Words>::slot_texels;
    const u64 slack = resources.device().texture_alignment / sizeof(uint4);
    if (texels + slack > resources.device().texture_elements)
      throw Refusal("the table does not fit one texture");
    texels_ = resources.buffer<uint4>(texels + slack);
    const u64 first = texels_.span().head_size(resources.device().texture_alignment);
    TALLY_CUDA(cudaMemcpy(&texels_[first], slots.data(), slots.span().size_bytes(), cudaMemcpyHostToDevice));
    view_.bind(texels_.span().slice(first, first + texels), nullptr);
    view_.for_each_piece(
        [&](const auto& piece, auto, auto) { table_ = {piece.texture, static_cast<u32>(slots.size())}; });
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    sums_(input, {table_}, output.totals_for(input), stream);
  }

 private:
  Buffer<uint4> texels_;
  TextureView<uint4, uint4> view_;
  TextureTable<Words> table_ = {};
  SegmentedSums<TableTerms<Words, TextureTable<Words>>> sums_;
};

TALLY_VARIANT(AnyWidth<TextureBroadcast>, .summary = "A table with linear probing, read through a texture",
              .sums = Summing::float64, .reproducible = true,
              .refuses = "A table longer than one linear texture: on an H100, over 22 million names",
              .tunables = {block_size(1024)});

}  // namespace
}  // namespace tally::portfolio_value
