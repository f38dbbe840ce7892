// Hash partitioning of the vocabulary. Several blocks read the same tiles through a texture, and each counts
// only the words whose hash it owns. Together their shared-memory tables hold several times as many words as
// one would, but every word is found and hashed that many times.

#include "harness/api/cuda/texture.cuh"
#include "variants/word_frequency/detail/front_table.cuh"

namespace tally::word_frequency {
namespace {

struct TextureLoads {
  cudaTextureObject_t texture;
  i64 start;  // the position of the first texel
  u32 texels;

  __device__ uint4 operator()(Bytes text, i64 position) const {
    const u64 texel = static_cast<u64>(position - start) / chunk_bytes;
    return texel < texels ? tex1Dfetch<uint4>(texture, static_cast<int>(texel))
                          : PlainLoads()(text, position);
  }
};

__global__ void __launch_bounds__(max_block_threads)
    count_owned(const __grid_constant__ GlobalTable table, Tiles tiles, u32 slots, TextureLoads loads) {
  const auto owned = [&](const Key& key) {
    return __umulhi((mix(key.low, key.high) & table.hash_mask) >> 32, gridDim.y) == blockIdx.y;
  };
  count_through_block(table, tiles, slots, owned, loads);
}

class TextureBroadcast {
 public:
  TextureBroadcast(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources),
        shape_(resources),
        residency_(count_owned, shape_.threads, shape_.bytes, resources.device()),
        owners_(resources.tuning("owners")),
        view_(resources.device()) {
    residency_.blocks = std::max(1U, residency_.blocks / owners_);
  }

  void operator()(Input input, Output& output, Stream stream) {
    table_.count(input.text, output, stream, [&](const GlobalTable& table, Tiles tiles) {
      // One launch's bytes fit one texture on every device.
      const i64 first = std::max<i64>(0, tiles.first);
      view_.bind(input.text.slice(first, tiles.first + u64{tiles.count} * tile_step), stream);
      Grid grid = tiles.grid(residency_);
      grid.blocks.y = owners_;
      view_.for_each_piece([&](const auto& piece, Bytes, Bytes) {
        const TextureLoads loads{piece.texture, first + static_cast<i64>(piece.start), piece.texels};
        launch(count_owned, grid, stream, table, tiles, shape_.slots, loads);
      });
    });
  }

 private:
  GrowingTable table_;
  FrontShape shape_;
  Residency residency_;
  u32 owners_;
  TextureView<u8, uint4> view_;
};

TALLY_VARIANT(TextureBroadcast,
              .summary = "Blocks own parts of the vocabulary, and all read the text through a texture",
              .uses_host = true, .tunables = {block_size(1024), {"owners", 2, {2, 4, 8}}});

}  // namespace
}  // namespace tally::word_frequency
