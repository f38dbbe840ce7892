// Finds where words start. A warp takes a tile of 32 bytes per lane, and a lane owns the words that follow
// its white space. The last lane's bytes are also the start of the next tile, and mostly give the lane before
// it the rest of its last words. The next tile cannot see where a multi-byte space in the first two of them
// began, so those two stay with this tile.
#pragma once

#include <algorithm>
#include <cstring>

#include "harness/api/cuda/launch.cuh"
#include "variants/word_count/detail/bit_planes.cuh"
#include "variants/word_frequency/detail/words.cuh"

namespace tally::word_frequency {

inline constexpr u32 lane_words = 8;
inline constexpr u32 lane_bytes = lane_words * sizeof(u32);
inline constexpr u32 tile_step = (warp_lanes - 1) * lane_bytes;

// The tiles of one launch. They span less than 2^31 bytes, so offsets and a block's counts fit 32 bits.
struct Tiles {
  static constexpr u64 most = u64{1} << 21;
  static constexpr u64 max_per_warp = u64{1} << 14;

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

  // Where the first white space of the later lanes is, in bytes from this lane's start; far away if the tile
  // has none. The whole warp calls it.
  __device__ u32 next_lanes_space() const {
    const u32 lanes_ahead =
        __ffs(static_cast<int>(__ballot_sync(all_lanes, spaces != 0) >> 1 >> lane_index()));
    const u32 byte =
        __shfl_sync(all_lanes, __clz(static_cast<int>(spaces)), static_cast<int>(lane_index() + lanes_ahead));
    return lanes_ahead == 0 ? ~0U : lanes_ahead * lane_bytes + byte;
  }

  // Marks the starts of the words of up to `Length` bytes, and other bits too.
  template <u32 Length>
  __device__ u32 followed_by_space() const {
    u64 near = (u64{spaces} << 32 | later_spaces) << 2;
#pragma unroll
    for (u32 reach = 1; reach < Length; reach *= 2) near |= near << reach;
    return static_cast<u32>(near >> 32);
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

// The range test `in` of white_space.hpp, for bytes that were XORed with spaces. It reads on into the next
// lane.
struct WarpPlanes {
  word_count::BitPlanes planes;

  TALLY_HOST_DEVICE u32 operator()([[maybe_unused]] int n, u8 low, u8 high) const {
    u32 mask = planes(0, low ^ ' ', high ^ ' ');
#ifdef __CUDA_ARCH__  // the rule that calls it is compiled for the host too
    if (n != 0) mask = __funnelshift_l(__shfl_down_sync(all_lanes, mask, 1), mask, n);
#endif
    return mask;
  }
};

// Marks every byte of every space by bit slicing, in the same time for any text. The whole warp calls it. The
// tile's first and last two bytes may be marked wrongly, the last only as letters.
__device__ inline u32 unicode_space_mask(const u32 (&words)[lane_words]) {
  // A transpose of the bytes, after which the planes' bits are in the text's order.
  u32 columns[lane_words];
#pragma unroll
  for (u32 i = 0; i < lane_words; i += 2) {
    const u32* const rows = &words[1 - i / 4];
    const u32 pairs = i % 4 == 0 ? 0x6273 : 0x4051;
    const u32 late = __byte_perm(rows[6], rows[4], pairs);
    const u32 early = __byte_perm(rows[2], rows[0], pairs);
    columns[i] = __byte_perm(late, early, 0x5410);
    columns[i + 1] = __byte_perm(late, early, 0x7632);
  }
  const WarpPlanes in{word_count::BitPlanes(columns)};
  const u32 one = word_count::one_byte_spaces(in);
  const u32 leads = in(0, word_count::two_byte_lead, word_count::two_byte_lead) |
                    in(0, word_count::lowest_three_byte_lead, word_count::highest_three_byte_lead);
  if (__any_sync(all_lanes, leads != 0) == 0) return one;
  const u32 known = lane_index() == warp_lanes - 1 ? ~3U : ~0U;
  const u32 three = word_count::three_byte_spaces(in) & known;
  const u32 wide = (word_count::two_byte_spaces(in) & known) | three;
  return one | wide | wide >> 1 | three >> 2 | __shfl_up_sync(all_lanes, wide << 31 | three << 30, 1);
}

__device__ inline u32 space_mask(const u32 (&words)[lane_words]) {
  u32 bits = 0;
#pragma unroll
  for (const u32 word : words) bits |= word;
  if (__any_sync(all_lanes, (bits & top_bits) != 0) != 0) return unicode_space_mask(words);
  return mask_of([&](u32 i) { return ascii_spaces_in(words[i]); });
}

// A grid-stride loop over tiles: this warp's tile in the given round.
__device__ inline u32 tile_in(u32 round) {
  return whole_grid().thread() / warp_lanes + round * whole_grid().warps();
}

template <class Loads>
__device__ void load_part(Bytes text, i64 position, bool inside, const Loads& loads,
                          u32 (&words)[lane_words]) {
  uint4 vectors[2];
  if (inside) {
    vectors[0] = loads(text, position);
    vectors[1] = loads(text, position + chunk_bytes);
  } else {
    vectors[0] = load_piece_near_end(text, position);
    vectors[1] = load_piece_near_end(text, position + chunk_bytes);
  }
  memcpy(words, vectors, sizeof words);
#pragma unroll
  for (u32& word : words) word ^= static_cast<u32>(spaces);
}

// Whole warps call `on_part(LanePart)` until `full` is set. Other warps hide the loads' latency, so
// prefetching gains nothing.
template <class OnPart, class Loads = PlainLoads>
__device__ void read_parts(Bytes text, Tiles tiles, const bool& full, OnPart on_part, Loads loads = {}) {
  for (u32 round = 0; tile_in(round) < tiles.count && !full; ++round) {
    LanePart part;
    part.round = round;
    part.offset = tile_in(round) * tile_step + lane_index() * lane_bytes;
    load_part(text, tiles.first + part.offset, tiles.is_inner(tile_in(round)), loads, part.words);
    part.spaces = space_mask(part.words);
    constexpr u32 first_two = 0xC0000000;
    const bool last = lane_index() == warp_lanes - 1;
    const u32 later = __shfl_down_sync(all_lanes, part.spaces, 1);
    part.later_spaces = last ? 0 : later;
    part.starts = part.spaces & ~__funnelshift_l(later, part.spaces, 1) &
                  (last                ? first_two
                   : lane_index() == 0 ? ~first_two
                                       : ~0U);
    on_part(part);
  }
}

}  // namespace tally::word_frequency
