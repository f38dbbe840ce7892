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

// Queues words and reads their keys. Whole warps call `on_key(active, Key)`. Words of over 16 bytes are slow,
// so they wait in a second queue, and then whole warps call `on_slot(active, slot)` with their slots in the
// global table. Both return whether that table is full.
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
        short_(threadIdx.x / warp_lanes * WarpQueue::room),
        long_((blockDim.x + threadIdx.x) / warp_lanes * WarpQueue::room) {}

  // Queues those of the part's words that have a bit in `starts`.
  template <class OnKey, class OnSlot>
  __device__ void push(const LanePart& part, u32 starts, const OnKey& on_key, const OnSlot& on_slot) {
    const u32 before = (part.round * warp_lanes + lane_index()) * lane_bytes;
    u32 long_starts = starts & ~part.followed_by_space<sizeof(Key)>();
    starts ^= long_starts;
    while (const u32 pushing_lanes = __ballot_sync(all_lanes, starts != 0)) {
      const bool has_item = starts != 0;
      const u32 start = take_highest(starts);
      const u32 item = (before + LanePart::byte_of(start)) * lengths + part.length_of(start);
      short_.push(pushing_lanes, has_item, item,
                  [&](bool active, u32 taken) { read(active, taken, on_key); });
    }
    if (!counts_long_words || __any_sync(all_lanes, long_starts != 0) == 0) return;
    const u32 far_end = part.next_lanes_space();
    while (const u32 pushing_lanes = __ballot_sync(all_lanes, long_starts != 0)) {
      const bool has_item = long_starts != 0;
      const u32 start = take_highest(long_starts);
      const u32 byte = LanePart::byte_of(start);
      const u32 item =
          (before + byte) * lengths + min(min(part.length_of(start), far_end - byte), unknown_length);
      long_.push(pushing_lanes, has_item, item,
                 [&](bool active, u32 taken) { read_long(active, taken, on_slot); });
    }
  }

  template <class OnKey, class OnSlot>
  __device__ void drain(const OnKey& on_key, const OnSlot& on_slot) {
    short_.drain([&](bool active, u32 item) { read(active, item, on_key); });
    long_.drain([&](bool active, u32 item) { read_long(active, item, on_slot); });
  }

  __device__ const GlobalTable& table() const { return table_; }

 private:
  // An item packs a word's round, its offset in the tile and its length into 32 bits.
  static constexpr u32 lengths = unknown_length + 1;
  static constexpr u32 places = warp_lanes * lane_bytes;
  static_assert(Tiles::max_per_warp * places * lengths <= u64{1} << 32);

  __device__ static u32 tile_of(u32 item) { return tile_in(item / lengths / places); }
  __device__ u64 position_of(u32 item) const {
    return tiles_.first + (tile_of(item) * tile_step + item / lengths % places);
  }

  template <class OnKey>
  __device__ void read(bool active, u32 item, const OnKey& on_key) {
    const u32 length = item % lengths;
    const u64 position = position_of(item);
    const uint4 bytes = tiles_.is_inner(tile_of(item)) ? load_unaligned(&table_.text[position], length)
                                                       : load_piece_near_end(table_.text, position);
    full |= on_key(active, key_of(bytes, length));
  }

  template <class OnSlot>
  __device__ void read_long(bool active, u32 item, const OnSlot& on_slot) {
    full |= on_slot(active, measure_and_find_long(table_, active, position_of(item), item % lengths));
  }

  const GlobalTable& table_;
  Tiles tiles_;
  WarpQueue short_;
  WarpQueue long_;
};

// Sends every word of up to 16 bytes through the queue to `on_key`, and longer ones to the global table.
template <class OnKey, class Loads = PlainLoads>
__device__ void read_words(Bytes text, Tiles tiles, WordQueue& queue, OnKey on_key, Loads loads = {}) {
  const auto on_slot = [&](bool active, u32 slot) { return queue.table().add_matched(active, slot); };
  const auto on_part = [&](const LanePart& part) { queue.push(part, part.starts, on_key, on_slot); };
  read_parts(text, tiles, queue.full, on_part, loads);
  queue.drain(on_key, on_slot);
}

}  // namespace tally::word_frequency
