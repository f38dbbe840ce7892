// Reads a text at memory speed, for kernels that look at neighbouring bytes. A chunk is one lane's 16 bytes,
// and a row is a warp's 32 chunks, aligned in memory. Rows at the ends of the text are padded, so a kernel
// needs no edge cases and nothing outside the text is touched.
#pragma once

#include "harness/api/cuda/loads.cuh"
#include "harness/api/text_contract.hpp"

namespace tally {

inline constexpr u32 chunk_bytes = sizeof(uint4);
inline constexpr u32 row_bytes = warp_lanes * chunk_bytes;

// A tile is the rows that a warp loads at once. A kernel with much work per byte does better with three.
template <int Rows = vectors_in_flight, bool WithBefore = true>
struct Tiling {
  static constexpr int rows = Rows;
  static constexpr u32 tile_bytes = Rows * row_bytes;
  static constexpr bool with_before = WithBefore;  // if false, Chunk::before is not loaded
};

struct Chunk {
  u32 words[4];
  u32 before;    // the four bytes before the chunk
  i64 position;  // of the chunk's first byte in the text; negative before the start
};

// The byte values that stand in for everything before and after the text.
struct Padding {
  u8 before = 0;
  u8 after = 0;
};

// The position at which the first row starts: zero, or negative if the text is not aligned.
TALLY_HOST_DEVICE inline i64 first_row(Bytes text) {
  return -static_cast<i64>(reinterpret_cast<std::uintptr_t>(text.data()) % row_bytes);
}
// The rows reach at least four bytes past the end.
TALLY_HOST_DEVICE inline u64 count_rows(Bytes text) {
  return ceil_div(text.size() + sizeof(u32) - first_row(text), row_bytes);
}

__device__ inline u32 load_padded_word(Bytes text, i64 position, Padding padding) {
  u32 word = 0;
#pragma unroll
  for (int i = 3; i >= 0; --i) {
    const i64 at = position + i;
    word = word << 8 | (at < 0                               ? padding.before
                        : static_cast<u64>(at) < text.size() ? text[at]
                                                             : padding.after);
  }
  return word;
}

// Loads a chunk that may lie partly outside the text. `position` is first_row() plus a multiple of 16.
__device__ inline uint4 load_padded(Bytes text, i64 position, Padding padding = {}) {
  if (position >= 0 && static_cast<u64>(position) + chunk_bytes <= text.size())
    return __ldg(reinterpret_cast<const uint4*>(text.data() + position));
  return {load_padded_word(text, position, padding), load_padded_word(text, position + 4, padding),
          load_padded_word(text, position + 8, padding), load_padded_word(text, position + 12, padding)};
}

// After `prepare()`, as in read_tiles(), whole warps call `on_chunk(Chunk)` together, once per row. Each warp
// gets its rows in ascending order. Tile t starts after position t * tile_bytes, and the padded rows at the
// ends belong to no tile.
template <class Tiles = Tiling<>, class Schedule, class Prepare, class OnChunk>
__device__ void read_text(Bytes text, Padding padding, Schedule schedule, Prepare prepare, OnChunk on_chunk) {
  constexpr u32 tile_bytes = Tiles::tile_bytes;
  const i64 first = first_row(text);
  const u64 head_rows = ceil_div(sizeof(u32) - first, row_bytes);  // so that a tile's `before` is in the text
  const u64 start = first + head_rows * row_bytes;
  const auto tiles = static_cast<u32>(text.slice(start, text.size()).size() / tile_bytes);
  const u64 mine = start + u64{lane_index()} * chunk_bytes;
  const u8* const my_first = text.data() + mine;

  struct Loaded {
    uint4 vectors[Tiles::rows];
    u32 before;  // the four bytes before the tile; only the last lane loads them
  };
  const auto load = [&](Loaded& loaded, u64 tile) {
    const u8* const address = my_first + tile * tile_bytes;
#pragma unroll
    for (int i = 0; i < Tiles::rows; ++i)
      loaded.vectors[i] = __ldg(reinterpret_cast<const uint4*>(address) + u64{warp_lanes} * i);
    if (Tiles::with_before && lane_index() == warp_lanes - 1)
      loaded.before = __ldg(reinterpret_cast<const u32*>(address - row_bytes + chunk_bytes) - 1);
  };
  // The last warps take the ends, since they are the likeliest to have no tile.
  const Readers readers = schedule.readers;
  const auto read_padded_rows = [&](u64 from, u64 to, u64 warps_taken) {
    const u32 warp = (readers.thread() / warp_lanes + static_cast<u32>(warps_taken)) % readers.warps();
    for (const u64 row : Strided<u64>{from + (readers.warps() - 1 - warp), readers.warps(), to}) {
      const i64 position = first + static_cast<i64>(row * row_bytes + u64{lane_index()} * chunk_bytes);
      const uint4 v = load_padded(text, position, padding);
      on_chunk(Chunk{{v.x, v.y, v.z, v.w}, load_padded_word(text, position - 4, padding), position});
    }
  };
  const auto begin = [&] {
    prepare();
    read_padded_rows(0, min(head_rows, count_rows(text)), 0);
  };
  read_tiles<Loaded>(tiles, schedule, load, begin, [&](const Loaded& loaded, u64 tile) {
    u32 row_before = loaded.before;
#pragma unroll
    for (int i = 0; i < Tiles::rows; ++i) {
      const uint4 v = loaded.vectors[i];
      const u32 before =
          Tiles::with_before ? from_lane_below(lane_index() == warp_lanes - 1 ? row_before : v.w) : 0;
      on_chunk(Chunk{
          {v.x, v.y, v.z, v.w}, before, static_cast<i64>(mine + tile * tile_bytes) + i64{row_bytes} * i});
      row_before = v.w;
    }
  });
  read_padded_rows(head_rows + u64{tiles} * Tiles::rows, count_rows(text), head_rows);
}

template <class Visit>
__device__ void for_each_byte(uint4 vector, const Visit& visit) {
  const u32 words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
  for (int i = 0; i < 16; ++i) visit(words[i / 4] >> (i % 4 * 8) & 0xFF);
}

// One thread calls `visit(byte)` on each byte of a stretch, in order. It loads 64 bytes at once: memory
// delivers no fewer, and with every thread at a different place the caches would evict the rest.
template <class Visit>
__device__ void walk(Bytes stretch, const Visit& visit) {
  constexpr u32 vectors = 4;
  constexpr u32 step = vectors * chunk_bytes;
  u64 i = 0;
  for (const u64 head = stretch.head_size(step); i < head; ++i) visit(stretch[i]);
  for (; i + step <= stretch.size(); i += step) {
    uint4 loaded[vectors];
#pragma unroll
    for (u32 n = 0; n < vectors; ++n) loaded[n] = __ldg(reinterpret_cast<const uint4*>(&stretch[i]) + n);
#pragma unroll
    for (const uint4 vector : loaded) for_each_byte(vector, visit);
  }
  for (; i < stretch.size(); ++i) visit(stretch[i]);
}

// One wave of blocks, or fewer for a short text.
inline Grid grid_for_text(const Residency& residency, Bytes text) {
  return residency.grid_for(text.size(), u64{residency.threads} / warp_lanes * Tiling<>::tile_bytes);
}

}  // namespace tally
