// The host's side of the global hash table, and the kernel that turns it into the output list. If a pass over
// the text overflows the table, it is repeated with a larger table, which later calls keep. Listing also
// empties the slots that it reads, so clearing takes time in proportion to the words and not the table.
#pragma once

#include <algorithm>
#include <bit>

#include "harness/api/cuda/launch.cuh"
#include "variants/word_frequency/detail/global_table.cuh"
#include "variants/word_frequency/detail/tiles.cuh"

namespace tally::word_frequency {

// A warp-level prefix sum that includes the lane's own value. The whole warp calls it.
template <class T>
__device__ T warp_inclusive_sum(T value) {
  for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
    const T below = __shfl_up_sync(all_lanes, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

// Reserves `length` letters for each lane with one atomic, and returns the lane's offset. The whole warp
// calls it.
__device__ inline u64 reserve_letters(u64 length, u64* taken) {
  const u64 end = warp_inclusive_sum(length);
  const u64 base = lane_index() == warp_lanes - 1 ? atomic_add(taken, end) : 0;
  return __shfl_sync(all_lanes, base, warp_lanes - 1) + end - length;
}

// Moves word i from the table to the list. The whole warp calls it, and copies long words together.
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

// The capacity that the output has kept from earlier calls.
struct ListCapacity {
  Span<Entry> entries;
  Span<u8> letters;

  TALLY_HOST_DEVICE bool holds(const TableTotals& totals) const {
    return totals.words <= entries.size() && totals.max_letters() <= letters.size();
  }
};

// Lists nothing if the table overflowed or the output is too small. The last block to finish sends the totals
// to the host, and if the list was made, zeroes them for the next call.
static __global__ void list_and_clear(GlobalTable table, ListCapacity room, TableTotals* on_host) {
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

// With the count beside the key, a word takes one memory access. But a frequent word's atomics then delay the
// loads of its key, so a kernel that sends frequent words here does better with a separate array of counts.
enum class Counts : std::uint8_t { beside_keys, apart };

class GrowingTable {
 public:
  GrowingTable(const Setup& setup, u64 capacity, Resources& resources, Counts counts = Counts::beside_keys)
      : resources_(resources),
        apart_(counts == Counts::apart),
        hash_mask_(setup.hash_mask),
        first_slots_(std::clamp<u64>(std::bit_ceil(capacity / 16), 64, max_first_slots)),
        totals_(resources.buffer<TableTotals>(1)),
        host_totals_(resources.buffer<TableTotals>(1, Space::pinned)) {}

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
  // 16 MiB. Empty slots cost no time, and they shorten the probes.
  static constexpr u64 max_first_slots = u64{1} << 19;

  void allocate(u64 slots) {
    clean_ = false;
    used_ = {};  // free first, so that the old and the new table need not fit together
    slots_ = {};
    counts_apart_ = {};
    slots_ = resources_.buffer<Slot>(slots);
    if (apart_) counts_apart_ = resources_.buffer<u64>(slots);
    used_ = resources_.buffer<Slot*>(slots / 2);
  }

  // Each growth wastes up to one pass, so the table grows fourfold where memory allows.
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
    // a median covers many layouts and does not depend on one lucky allocation.
    salt_ += 0x9E3779B97F4A7C15;
    return {text,         slots_.data(),  counts_apart_.data(), shift,
            used_.span(), totals_.data(), hash_mask_,           salt_};
  }

  // Synchronises once, or twice if the output must grow.
  TableTotals list(const GlobalTable& table, Output& output, Stream stream) const {
    while (true) {
      const ListCapacity room{output.entries.use(output.entries.room().size() / sizeof(Entry)),
                              output.letters.use(output.letters.room().size())};
      const u64 max_words = std::min({room.entries.size(), table.used.size(), table.text.size()});
      launch(list_and_clear, grid_over(std::max<u64>(max_words, 1)), stream, table, room,
             host_totals_.data());
      TALLY_CUDA(cudaStreamSynchronize(stream));
      const TableTotals totals = host_totals_[0];
      if (totals.words > table.used.size() || room.holds(totals)) return totals;
      output.entries.use(totals.words);
      output.letters.use(totals.max_letters());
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
  Buffer<TableTotals> host_totals_;
};

}  // namespace tally::word_frequency
