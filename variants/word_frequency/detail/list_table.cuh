// The kernel that turns the global table into a list of words, by stream compaction.
#pragma once

#include "variants/word_frequency/detail/long_words.cuh"

namespace tally::word_frequency {

inline constexpr u32 listing_threads = 512;

struct ListSize {
  u64 words = 0;
  u64 letters = 0;
};

// The capacity that a list has kept from earlier calls, and how much of it is taken.
struct ListRoom {
  Span<Entry> entries;
  Span<u8> letters;
  ListSize taken;

  TALLY_HOST_DEVICE bool holds(ListSize size) const {
    return size.words <= entries.size() && size.letters <= letters.size();
  }
};

// Reserves an entry and `length` letters for each thread whose length is not zero, with two atomics for the
// block. Returns their places.
__device__ inline ListSize reserve(u64 length, TableTotals* totals) {
  constexpr u32 word_bits = 16;  // both sums are scanned as one number
  const auto unpacked = [](u64 sums) { return ListSize{sums % (1U << word_bits), sums >> word_bits}; };
  __shared__ u64 by_warp[warp_lanes];
  __shared__ u64 base[2];
  const u64 mine = length << word_bits | (length != 0 ? 1 : 0);
  const u64 in_warp = warp_inclusive_sum(mine);
  if (lane_index() == warp_lanes - 1) by_warp[threadIdx.x / warp_lanes] = in_warp;
  __syncthreads();
  if (threadIdx.x < warp_lanes) {
    const u64 of_warp = threadIdx.x < listing_threads / warp_lanes ? by_warp[threadIdx.x] : 0;
    const u64 through = warp_inclusive_sum(of_warp);
    by_warp[threadIdx.x] = through - of_warp;
    if (threadIdx.x == warp_lanes - 1 && through != 0) {
      base[0] = atomic_add(&totals->words, unpacked(through).words);
      base[1] = atomic_add(&totals->letters, unpacked(through).letters);
    }
  }
  __syncthreads();
  const ListSize in_block = unpacked(by_warp[threadIdx.x / warp_lanes] + in_warp - mine);
  return length == 0 ? ListSize{} : ListSize{base[0] + in_block.words, base[1] + in_block.letters};
}

// One thread per slot. Words that do not fit are only counted. The last block to finish sends the totals to
// the host, and resets them so that the table can be listed again.
static __global__ void __launch_bounds__(listing_threads)
    list_table(GlobalTable table, ListRoom room, TableTotals* on_host) {
  const u64 slot = thread_index();
  const Key key = slot < table.size ? *table.key_in(slot) : Key{};
  const u64 count = key.low == 0 ? 0 : *table.count_of(slot);
  const u64 length = key.is_long() ? length_of_long(key) : length_of(unstored(key));
  const ListSize reserved = reserve(length, table.totals);
  const u64 entry = room.taken.words + reserved.words;
  const u64 place = room.taken.letters + reserved.letters;
  const bool lists = length != 0 && room.holds({entry + 1, place + length});
  u8* __restrict__ const letters = room.letters.data();
  if (lists) room.entries[entry] = {count, place, length};
  if (lists && !key.is_long()) {
    for (u32 n = 0; n < length; ++n)
      letters[place + n] = static_cast<u8>((n < 8 ? key.low : key.high) >> n % 8 * 8) ^ ' ';
  }
  for_each_lane(lists && key.is_long(), [&](int lane) {
    const u8* const from = &table.text[__shfl_sync(all_lanes, key.high, lane) - 1];
    u8* const to = letters + __shfl_sync(all_lanes, place, lane);
    const u64 bytes = __shfl_sync(all_lanes, length, lane);
#pragma unroll 16
    for (u64 n = lane_index(); n < bytes; n += warp_lanes) to[n] = __ldg(from + n);
  });

  if (threadIdx.x != warp_lanes - 1) return;  // this thread made the block's reservations
  TableTotals* const totals = table.totals;
  __threadfence();
  if (atomic_add(&totals->finished_blocks, 1) != gridDim.x - 1) return;
  __threadfence();
  *on_host = {totals->full, load_fresh(&totals->words), load_fresh(&totals->letters)};
  *totals = {};
}

}  // namespace tally::word_frequency
