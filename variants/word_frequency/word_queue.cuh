// Per-warp work queues, which regroup the words that lanes find into full warps of words.
#pragma once

#include "variants/word_frequency/detail/long_words.cuh"
#include "variants/word_frequency/detail/tiles.cuh"

namespace tally::word_frequency {

// Warp-level stream compaction. Lanes have different numbers of items, so a warp collects them in shared
// memory and processes 32 at a time, with no lane idle. The whole warp calls each function, and the whole
// warp calls `use(active, item)`.
class WarpQueue {
 public:
  static constexpr u32 room = 2 * warp_lanes;

  // `first` is an index of 32-bit words in shared memory, and a multiple of `room`. One register can then
  // hold both the queue's address and its length.
  __device__ explicit WarpQueue(u32 first) : end_(first) {}

  // `pushing_lanes` is the ballot of `has_item`, which most callers have already.
  template <class Use>
  __device__ void push(u32 pushing_lanes, bool has_item, u32 item, const Use& use) {
    if (has_item) shared_memory<u32>()[end_ + __popc(pushing_lanes & lanes_below())] = item;
    end_ += __popc(pushing_lanes);
    if ((end_ & warp_lanes) != 0) take(warp_lanes, use);
  }

  template <class Use>
  __device__ void drain(const Use& use) {
    if (end_ % room != 0) take(end_ % room, use);
  }

 private:
  __device__ static u32 lanes_below() {
    u32 mask = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
  }

  // Idle lanes get a zero.
  template <class Use>
  __device__ void take(u32 count, const Use& use) {
    end_ -= count;
    __syncwarp();
    const u32 mine = lane_index() < count ? shared_memory<u32>()[end_ + lane_index()] : 0;
    __syncwarp();
    use(lane_index() < count, mine);
  }

  u32 end_;
};

// Queues words and reads their keys. Whole warps call `on_key(active, Key)`, which returns whether the global
// table is full. Words of over 16 bytes are rare and slow, so they wait in a second queue and go straight to
// that table.
class WordQueue {
 public:
  static constexpr u32 bytes_a_thread = 2 * sizeof(u32) * WarpQueue::room / warp_lanes;

  bool full = false;
  bool counts_long_words = true;

  // The block's shared memory after its queues.
  template <class T>
  __device__ static T* after() {
    return reinterpret_cast<T*>(shared_memory<u8>() + u64{blockDim.x} * bytes_a_thread);
  }

  // The queues take the start of the block's shared memory.
  __device__ WordQueue(const GlobalTable& table, Tiles tiles)
      : table_(table),
        tiles_(tiles),
        all_(threadIdx.x / warp_lanes * WarpQueue::room),
        long_((blockDim.x + threadIdx.x) / warp_lanes * WarpQueue::room) {}

  // Queues those of the part's words that have a bit in `starts`.
  template <class OnKey>
  __device__ void push(const LanePart& part, u32 starts, const OnKey& on_key) {
    const u32 before = (part.round * warp_lanes + lane_index()) * lane_bytes;
    while (const u32 pushing_lanes = __ballot_sync(all_lanes, starts != 0)) {
      const bool has_item = starts != 0;
      const u32 start = take_highest(starts);
      const u32 item =
          (before + LanePart::byte_of(start)) * lengths + min(part.length_of(start), lengths - 1);
      all_.push(pushing_lanes, has_item, item, [&](bool active, u32 taken) { read(active, taken, on_key); });
    }
  }

  template <class OnKey>
  __device__ void drain(const OnKey& on_key) {
    all_.drain([&](bool active, u32 item) { read(active, item, on_key); });
    long_.drain([&](bool active, u32 offset) { count_long(active, offset); });
  }

 private:
  // An item packs a word's round, its offset in the tile and its length into 32 bits.
  static constexpr u32 lengths = 32;
  static constexpr u32 places = warp_lanes * lane_bytes;
  static_assert(Tiles::max_per_warp * places * lengths <= u64{1} << 32);

  template <class OnKey>
  __device__ void read(bool active, u32 item, const OnKey& on_key) {
    const u32 length = item % lengths;
    const u32 tile = tile_in(item / lengths / places);
    const u32 offset = tile * tile_step + item / lengths % places;
    const bool is_long = length > sizeof(Key);
    full |= on_key(active && !is_long,
                   read_key(table_.text, tiles_.first + offset, length, tiles_.is_inner(tile)));
    if (const u32 pushing_lanes = __ballot_sync(all_lanes, is_long && counts_long_words))
      long_.push(pushing_lanes, is_long, offset, [&](bool has_one, u32 at) { count_long(has_one, at); });
  }

  __device__ void count_long(bool active, u32 offset) {
    full |= add_long(table_, active, tiles_.first + offset);
  }

  const GlobalTable& table_;
  Tiles tiles_;
  WarpQueue all_;
  WarpQueue long_;
};

// Sends every word of the tiles through the queue to `on_key`.
template <class OnKey, class Loads = PlainLoads>
__device__ void read_words(Bytes text, Tiles tiles, WordQueue& queue, OnKey on_key, Loads loads = {}) {
  read_parts(
      text, tiles, queue.full, [&](const LanePart& part) { queue.push(part, part.starts, on_key); }, loads);
  queue.drain(on_key);
}

}  // namespace tally::word_frequency
