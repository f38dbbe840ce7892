// Owns the global table. A pass that fills it is thrown away, and made again with a larger one, which is
// kept. Making the list also empties the slots that it reads, so clearing takes time by the number of
// words, and not by the table's size.
#pragma once

#include <algorithm>
#include <bit>

#include "harness/api/cuda/launch.cuh"
#include "variants/word_frequency/detail/global_table.cuh"
#include "variants/word_frequency/detail/tiles.cuh"

namespace tally::word_frequency {

// The whole warp calls it. Returns where this lane's `length` letters go.
__device__ inline u64 reserve_letters(u64 length, u64* taken) {
  u64 end = length;
  for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
    const u64 below = __shfl_up_sync(all_lanes, end, distance);
    if (lane_index() >= distance) end += below;
  }
  const u64 base = lane_index() == warp_lanes - 1 ? atomic_add(taken, end) : 0;
  return __shfl_sync(all_lanes, base, warp_lanes - 1) + end - length;
}

// The whole warp calls it, with a word for each lane.
__device__ inline void list_word(const GlobalTable& table, u64 i, Span<Entry> entries,
                                 u8* __restrict__ letters) {
  Slot slot = {};
  if (i < entries.size()) {
    slot = *table.used[i];
    slot.count = *table.count_of(table.used[i]);
    *table.count_of(table.used[i]) = 0;
    *table.used[i] = {};
  }
  const u64 place = reserve_letters(slot.length, &table.totals->listed_letters);
  if (i < entries.size()) entries[i] = {slot.count, place, slot.length};
  if (!slot.key.is_long()) {
    for (u32 n = 0; n < slot.length; ++n)
      letters[place + n] = static_cast<u8>((n < 8 ? slot.key.low : slot.key.high) >> n % 8 * 8) ^ ' ';
  }
  for (u32 waiting = __ballot_sync(all_lanes, slot.key.is_long()); waiting != 0; waiting &= waiting - 1) {
    const int lane = __ffs(static_cast<int>(waiting)) - 1;
    const u8* const from = &table.text[__shfl_sync(all_lanes, slot.key.high, lane) - 1];
    u8* const to = letters + __shfl_sync(all_lanes, place, lane);
    const u64 length = __shfl_sync(all_lanes, slot.length, lane);
#pragma unroll 16
    for (u64 n = lane_index(); n < length; n += warp_lanes) to[n] = __ldg(from + n);
  }
}

// The room that the output has from earlier calls.
struct ListRoom {
  Span<Entry> entries;
  Span<u8> letters;

  TALLY_HOST_DEVICE bool holds(const TableTotals& totals) const {
    return totals.words <= entries.size() && totals.most_letters() <= letters.size();
  }
};

// It lists nothing if the pass is void or the room too small. The last block to end gives the host the
// totals, and after a list zeroes them for the next call.
static __global__ void list_and_clear(GlobalTable table, ListRoom room, TableTotals* on_host) {
  const TableTotals totals{table.totals->words, table.totals->long_letters};
  const bool lists = totals.words <= table.used.size() && room.holds(totals);
  for (const u64 i : grid_stride(lists ? round_up(totals.words, warp_lanes) : 0))
    list_word(table, i, room.entries.slice(0, totals.words), room.letters.data());
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  if (atomic_add(&table.totals->listing_blocks, 1) != gridDim.x - 1) return;
  __threadfence();
  *on_host = {totals.words, totals.long_letters, load_fresh(&table.totals->listed_letters)};
  *table.totals = lists ? TableTotals{} : totals;
}

// A count beside its key makes a word one trip to memory. But a frequent word's atomics then queue with the
// loads of its key, so a kernel that sends such words to this table does better with the counts apart.
enum class Counts : std::uint8_t { beside_keys, apart };

class GrowingTable {
 public:
  GrowingTable(const Setup& setup, u64 capacity, Resources& resources, Counts counts = Counts::beside_keys)
      : resources_(resources),
        apart_(counts == Counts::apart),
        hash_mask_(setup.hash_mask),
        first_slots_(std::clamp<u64>(std::bit_ceil(capacity / 16), 64, most_first_slots)),
        totals_(resources.buffer<TableTotals>(1)),
        seen_(resources.buffer<TableTotals>(1, Space::pinned)) {}

  // `add_words(table, tiles)` queues kernels that add the words of up to `most_tiles` tiles.
  template <class AddWords>
  void count(Bytes text, Output& output, Stream stream, const AddWords& add_words,
             u64 most_tiles = Tiles::most) {
    if (used_.size() == 0) allocate(first_slots_);
    for (;; grow()) {
      const GlobalTable table = empty_table(text, stream);
      for_each_launch(text, most_tiles, [&](Tiles tiles) { add_words(table, tiles); });
      const TableTotals totals = list(table, output, stream);
      if (totals.words > table.used.size()) continue;
      output.entries.use(totals.words);
      output.letters.use(totals.listed_letters);
      clean_ = true;
      return;
    }
  }

 private:
  // 16 MiB. Slots that stay empty cost no time, and they shorten the probes.
  static constexpr u64 most_first_slots = u64{1} << 19;

  void allocate(u64 slots) {
    clean_ = false;
    used_ = {};  // first, so that the old and the new need not fit together
    slots_ = {};
    counts_apart_ = {};
    slots_ = resources_.buffer<Slot>(slots);
    if (apart_) counts_apart_ = resources_.buffer<u64>(slots);
    used_ = resources_.buffer<Slot*>(slots / 2);
  }

  // Each step costs up to a pass, so it is a long one where memory allows.
  void grow() {
    const u64 slots = slots_.size();
    try {
      allocate(4 * slots);
    } catch (const OutOfMemory&) {
      allocate(2 * slots);
    }
  }

  GlobalTable empty_table(Bytes text, Stream stream) {
    if (!std::exchange(clean_, false)) {
      TALLY_CUDA(cudaMemsetAsync(slots_.data(), 0, slots_.span().size_bytes(), stream));
      if (apart_)
        TALLY_CUDA(cudaMemsetAsync(counts_apart_.data(), 0, counts_apart_.span().size_bytes(), stream));
      TALLY_CUDA(cudaMemsetAsync(totals_.data(), 0, sizeof(TableTotals), stream));
    }
    const auto shift = static_cast<u32>(std::countl_zero(slots_.size()) + 1);
    // The addresses of the frequent words can change a kernel's time by half. With a new salt for each pass,
    // a median is that of many layouts, and not the luck of one allocation.
    salt_ += 0x9E3779B97F4A7C15;
    return {text,         slots_.data(),  counts_apart_.data(), shift,
            used_.span(), totals_.data(), hash_mask_,           salt_};
  }

  // The host waits once, unless the output must grow.
  TableTotals list(const GlobalTable& table, Output& output, Stream stream) const {
    while (true) {
      const ListRoom room{output.entries.use(output.entries.room().size() / sizeof(Entry)),
                          output.letters.use(output.letters.room().size())};
      const u64 most_words = std::min({room.entries.size(), table.used.size(), table.text.size()});
      launch(list_and_clear, grid_over(std::max<u64>(most_words, 1)), stream, table, room, seen_.data());
      TALLY_CUDA(cudaStreamSynchronize(stream));
      const TableTotals totals = seen_[0];
      if (totals.words > table.used.size() || room.holds(totals)) return totals;
      output.entries.use(totals.words);
      output.letters.use(totals.most_letters());
    }
  }

  Resources resources_;
  bool apart_;
  u64 hash_mask_;
  u64 first_slots_;
  u64 salt_ = 0;
  bool clean_ = false;
  Buffer<Slot> slots_;
  Buffer<u64> counts_apart_;
  Buffer<Slot*> used_;
  Buffer<TableTotals> totals_;
  Buffer<TableTotals> seen_;
};

}  // namespace tally::word_frequency
