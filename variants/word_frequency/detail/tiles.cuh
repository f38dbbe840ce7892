// Finds where words start. A warp takes a tile of 32 bytes per lane, and a lane owns the words that follow
// its white space. The last lane owns none: it only gives the lane before it the rest of its last words,
// and its bytes are the start of the next tile.
#pragma once

#include <algorithm>
#include <cstring>

#include "harness/api/cuda/launch.cuh"
#include "variants/word_frequency/detail/words.cuh"

namespace tally::word_frequency {

inline constexpr u32 lane_words = 8;
inline constexpr u32 lane_bytes = lane_words * sizeof(u32);
inline constexpr u32 tile_step = (warp_lanes - 1) * lane_bytes;

// The tiles of one launch. They span less than 2^31 bytes, so offsets and a block's counts fit 32 bits.
struct Tiles {
  static constexpr u64 most = u64{1} << 21;
  static constexpr u64 max_per_warp = u64{1} << 17;

  i64 first;  // the first tile's position in the text; its address is a multiple of 32
  u32 count;
  u32 inner_first;  // inner tiles lie wholly inside the text
  u32 inner_count;

  __device__ bool is_inner(u32 tile) const { return tile - inner_first < inner_count; }

  // One wave of blocks, or fewer for a short text.
  Grid grid(const Residency& residency) const {
    const u32 warps = residency.threads / warp_lanes;
    Grid grid = residency.grid_for(count, warps);
    grid.blocks.x = std::max<u32>(grid.blocks.x, ceil_div(count, warps * max_per_warp));
    return grid;
  }
};

// Splits a text into launches of up to `most` tiles. The first tile starts before the text, in padding that
// reads as white space.
template <class Launch>
void for_each_launch(Bytes text, u64 most, const Launch& launch_tiles) {
  const u64 before = lane_bytes + reinterpret_cast<std::uintptr_t>(text.data()) % lane_bytes;
  const u64 tiles = ceil_div(before + text.size(), tile_step);
  const u64 inner_end = (before + text.size() - lane_bytes) / tile_step;
  for (u64 tile = 0; tile < tiles; tile += most) {
    const auto count = static_cast<u32>(std::min(most, tiles - tile));
    const u32 inner_first = tile == 0 ? 1 : 0;
    const u64 inner_count = std::clamp(inner_end, tile + inner_first, tile + count) - tile - inner_first;
    launch_tiles(Tiles{static_cast<i64>(tile * tile_step - before), count, inner_first,
                       static_cast<u32>(inner_count)});
  }
}

// Removes a mask's highest bit and returns its number, in two instructions. With none it returns 2^32 - 1.
__device__ inline u32 take_highest(u32& mask) {
  u32 bit = 0;
  asm("bfind.u32 %0, %1;" : "=r"(bit) : "r"(mask));
  asm("szext.clamp.u32 %0, %0, %1;" : "+r"(mask) : "r"(bit));
  return bit;
}

// One lane's part of a tile. In its masks the top bit is the first byte, and a word's bit is that of the
// white space just before it.
struct LanePart {
  u32 words[lane_words];  // XORed with spaces
  u32 round;              // how many tiles the warp has read before this one
  u32 offset;             // from Tiles::first
  u32 spaces;
  u32 later_spaces;  // the next lane's spaces
  u32 starts;

  __device__ static u32 byte_of(u32 start) { return lane_bytes - start; }

  // Returns 2^32 - 1 for a word of 32 bytes or more. Unlike __clz, this count of zeros is one instruction.
  __device__ u32 length_of(u32 start) const {
    u32 length = 0;
    asm("bfind.shiftamt.u32 %0, %1;" : "=r"(length) : "r"(__funnelshift_r(later_spaces, spaces, start)));
    return length;
  }

  // The starts of the words of up to 8 bytes.
  __device__ u32 narrow_starts() const {
    u64 near = (u64{spaces} << 32 | later_spaces) << 2;
    near |= near << 1;
    near |= near << 2;
    near |= near << 4;
    return starts & static_cast<u32>(near >> 32);
  }
};

struct PlainLoads {
  __device__ uint4 operator()(Bytes text, i64 position) const {
    return __ldg(reinterpret_cast<const uint4*>(text.data() + position));
  }
};

// Packs a lane's 32 bytes into a mask, like x86's movemask. `in(i)` gives the flags of 32-bit word i in
// its bytes' top bits, and __dp4a gathers them.
template <class In>
__device__ u32 mask_of(const In& in) {
  u32 halves[2] = {};
#pragma unroll
  for (u32 i = 0; i < lane_words; ++i) {
    u32& half = halves[i / 4];
    half = __dp4a(in(i), i % 2 == 0 ? 0x10204080U : 0x01020408U, i % 4 == 2 ? half << 8 : half);
  }
  return halves[0] << 9 | halves[1] >> 7;
}

// Marks the bytes of multi-byte spaces among the lane's, which start at `position`. Such a space may begin up
// to two bytes earlier.
__device__ inline u32 wide_space_mask(Bytes text, u64 position, bool inside, const u32 (&words)[lane_words]) {
  const auto before = static_cast<u32>((inside ? __ldg(reinterpret_cast<const u32*>(&text[position]) - 1)
                                               : load_near_end(text, position - 4)) ^
                                       spaces);
  const u32 own =
      mask_of([&](u32 i) { return leads_in(words[i], i + 1 < lane_words ? words[i + 1] : unknown_bytes); });
  u64 leads = u64{__dp4a(leads_in(before, words[0]), 0x01020000U, 0U) >> 7} << 32 | own;
  u32 mask = 0;
#pragma unroll 1
  for (; leads != 0; leads &= leads - 1) {
    const int bit = __ffsll(static_cast<i64>(leads)) - 1;
    const u64 from_lead = u64{2} << bit;
    mask |= static_cast<u32>(from_lead -
                             max(from_lead >> space_at(text, position + lane_bytes - 1 - bit), u64{1}));
  }
  return mask;
}

__device__ inline u32 space_mask(Bytes text, u64 position, bool inside, const u32 (&words)[lane_words]) {
  u32 bits = 0;
#pragma unroll
  for (const u32 word : words) bits |= word;
  const u32 ascii = mask_of([&](u32 i) { return spaces_in(words[i]); });
  return (bits & top_bits) == 0 ? ascii : ascii | wide_space_mask(text, position, inside, words);
}

template <class Loads>
__device__ void load_part(Bytes text, i64 position, bool inside, const Loads& loads,
                          u32 (&words)[lane_words]) {
  if (inside) {
    const uint4 vectors[] = {loads(text, position), loads(text, position + chunk_bytes)};
    memcpy(words, vectors, sizeof words);
  } else {
#pragma unroll
    for (u64 i = 0; i < lane_words; i += 2) {
      const u64 bytes = load_near_end(text, position + i * sizeof(u32));
      memcpy(&words[i], &bytes, sizeof bytes);
    }
  }
#pragma unroll
  for (u32& word : words) word ^= static_cast<u32>(spaces);
}

// A grid-stride loop over tiles: this warp's tile in the given round.
__device__ inline u32 tile_in(u32 round) {
  return whole_grid().thread() / warp_lanes + round * whole_grid().warps();
}

// Whole warps call `on_part(LanePart)` until `full` is set. Other warps hide the loads' latency, so
// prefetching gains nothing.
template <class OnPart, class Loads = PlainLoads>
__device__ void read_parts(Bytes text, Tiles tiles, const bool& full, OnPart on_part, Loads loads = {}) {
  for (u32 round = 0; tile_in(round) < tiles.count && !full; ++round) {
    const auto offset_in = [](u32 tile) { return tile * tile_step + lane_index() * lane_bytes; };
    const u32 tile = tile_in(round);
    LanePart part;
    load_part(text, tiles.first + offset_in(tile), tiles.is_inner(tile), loads, part.words);
    part.round = round;
    part.offset = offset_in(tile);
    part.spaces = space_mask(text, tiles.first + part.offset, tiles.is_inner(tile), part.words);
    part.later_spaces = __shfl_down_sync(all_lanes, part.spaces, 1);
    part.starts = lane_index() == warp_lanes - 1
                      ? 0
                      : part.spaces & ~__funnelshift_l(part.later_spaces, part.spaces, 1);
    on_part(part);
  }
}

}  // namespace tally::word_frequency
