// Tiling in shared memory. A block stages a tile of the text and the start of the needle, and compares them
// with one thread per offset. It keeps a private minimum, so it makes at most one global atomic. The cost is
// a shared-memory load per offset, and two barriers per tile.

#include "variants/find_first/detail/kernels.cuh"

namespace tally::find_first {
namespace {

constexpr u32 tile_starts = 8192;
constexpr u32 staged_needle = 256;  // the rest of a longer one is compared in global memory

__global__ void search_tiles(Bytes text, Bytes needle, u64 starts, u64* lowest) {
  constexpr u32 none = ~0U;
  __shared__ uint4 staged[(tile_starts + staged_needle) / chunk_bytes];
  __shared__ u8 head[staged_needle];
  __shared__ u32 block_lowest;
  const u8* const tile = reinterpret_cast<const u8*>(staged);
  const u32 head_size = min(static_cast<u32>(needle.size()), staged_needle);
  for (const u32 i : block_stride(head_size)) head[i] = needle[i];
  if (threadIdx.x == 0) block_lowest = none;

  const i64 step = i64{tile_starts} * gridDim.x;
  for (i64 first = first_row(text) + i64{tile_starts} * blockIdx.x; first < static_cast<i64>(starts);
       first += step) {
    for (const u32 i : block_stride(static_cast<u32>(ceil_div(tile_starts + head_size, chunk_bytes))))
      staged[i] = load_padded(text, first + i64{chunk_bytes} * i);
    if (found_before(lowest, max(first, i64{0}))) return;

    const u8 first_byte = head[0];
    for (const u32 i : block_stride(tile_starts)) {
      if (tile[i] != first_byte) continue;
      const auto start = static_cast<u64>(first + i);  // wraps if negative
      if (matches_at({tile, sizeof staged}, {head, head_size}, i, 1) && start < starts &&
          matches_at(text, needle, start, head_size)) {
        atomicMin(&block_lowest, i);
        break;
      }
    }
    __syncthreads();
    if (block_lowest == none) continue;
    if (threadIdx.x == 0) atomic_min(lowest, first + block_lowest);
    return;
  }
}

class SharedPrivate {
 public:
  SharedPrivate(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : needle_(upload(setup.needle, resources)),
        residency_(search_tiles, resources.tuning("block"), 0, resources.device()) {}

  void operator()(Input input, Output& output, Stream stream) const {
    const u64 starts = begin_search(input.text, needle_.span(), output, stream);
    if (starts == 0) return;
    launch(search_tiles, residency_.grid_for(starts, tile_starts), stream, input.text, needle_.span(), starts,
           output.offset.data());
  }

 private:
  Buffer<u8> needle_;
  Residency residency_;
};

TALLY_VARIANT(SharedPrivate, .summary = "Tiles compared in shared memory, with a minimum for each block",
              .reproducible = true, .tunables = {block_size(256)});

}  // namespace
}  // namespace tally::find_first
