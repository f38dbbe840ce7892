// Sort, then run-length encode. Any order that brings equal words together will do, so the radix sort is by
// 24 bits of a hash, in three passes. The text is sorted in pieces to limit the scratch memory, and each run
// is added to the global table once. That merges the pieces, and also the runs into which a hash collision
// splits a word. Every word is written to memory and moved three times.

#include <cub/device/device_radix_sort.cuh>

#include "variants/word_frequency/detail/long_words.cuh"
#include "variants/word_frequency/detail/tiles.cuh"
#include "variants/word_frequency/growing_table.cuh"

namespace tally::word_frequency {
namespace {

constexpr u32 block_threads = 256;
constexpr int hash_bits = 24;

// A word of up to 8 bytes is recorded as its key. A longer one is recorded as its position, with a low byte
// that no key has.
struct Records {
  u32* hashes;
  u64* words;
};

__global__ void __launch_bounds__(block_threads)
    list_words(Bytes text, Tiles tiles, u64 hash_mask, Records records, u32* listed) {
  const bool full = false;
  // A tile's words are listed together, so one atomic reserves room for all of them.
  __shared__ u32 offsets[block_threads / warp_lanes][tile_step / 2];
  u32* const mine = offsets[threadIdx.x / warp_lanes];
  read_parts(text, tiles, full, [&](LanePart part) {
    u32 end = warp_inclusive_sum<u32>(__popc(part.starts));
    const u32 count = __shfl_sync(all_lanes, end, warp_lanes - 1);
    const u32 base = __shfl_sync(all_lanes, lane_index() == 0 ? atomicAdd(listed, count) : 0, 0);
    while (part.starts != 0) mine[--end] = part.offset + LanePart::byte_of(take_highest(part.starts));
    __syncwarp();
    for (const u32 i : Strided<u32>{lane_index(), warp_lanes, count}) {
      const Word word = read_word(text, tiles.first + mine[i]);
      records.hashes[base + i] = (mix(word.key.low, word.key.high) & hash_mask) >> (64 - hash_bits);
      records.words[base + i] = is_narrow(word.key) ? word.key.low : Key::low_of_long(tiles.first + mine[i]);
    }
    __syncwarp();
  });
}

// One lane measures a word of over 16 bytes, up to `unknown_length`.
__device__ u32 measure_own_word(Bytes text, u64 position) {
  u32 length = sizeof(Key);
  Key letters;
  while (load_letters(text, position + length, letters) && length < unknown_length) length += sizeof(Key);
  return min(length + length_of(letters), unknown_length);
}

// A warp finds the runs among 32 sorted words. Each word of over 16 bytes is a run of its own.
__global__ void __launch_bounds__(block_threads)
    add_runs(const __grid_constant__ GlobalTable table, Span<const u64> sorted) {
  for (const u64 row :
       Strided<u64>{thread_index() - lane_index(), u64{gridDim.x} * blockDim.x, sorted.size()}) {
    const u64 i = row + lane_index();
    Word word{{i < sorted.size() ? sorted[i] : 0}};
    const u64 position = word.key.low >> 8;
    if (word.key.is_long()) word = read_word(table.text, position);
    const Key before{__shfl_up_sync(all_lanes, word.key.low, 1), __shfl_up_sync(all_lanes, word.key.high, 1)};
    const u32 long_words = __ballot_sync(all_lanes, word.is_long);
    const u32 heads = __ballot_sync(all_lanes, !(before == word.key)) | long_words | long_words << 1 | 1;
    const u32 run = __ffsll(static_cast<i64>((u64{1} << warp_lanes | heads) >> (lane_index() + 1)));
    const bool is_head = i < sorted.size() && !word.is_long && (heads >> lane_index() & 1) != 0;
    if (table.add(word.key, is_head ? run : 0)) return;
    if (long_words == 0) continue;
    const u32 length = word.is_long ? measure_own_word(table.text, position) : 0;
    if (table.add_matched(word.is_long, measure_and_find_long(table, word.is_long, position, length))) return;
  }
}

class SortScan {
 public:
  SortScan(const Setup& setup, u64 capacity, Resources& resources)
      : table_(setup, capacity, resources),
        max_words_(std::min(capacity, piece_tiles * tile_step) / 2 + 1),
        hashes_(resources.buffer<u32>(2 * max_words_)),
        words_(resources.buffer<u64>(2 * max_words_)),
        listed_(resources.buffer<u32>(1)),
        host_listed_(resources.buffer<u32>(1, Space::pinned)),
        listing_(list_words, block_threads, 0, resources.device()),
        adding_(add_runs, block_threads, 0, resources.device()) {
    const u64* sorted = nullptr;
    workspace_ = resources.buffer<std::byte>(sort(static_cast<u32>(max_words_), sorted, nullptr));
  }

  void operator()(Input input, Output& output, Stream stream) {
    const auto add_words = [&](const GlobalTable& table, Tiles tiles) { count_piece(table, tiles, stream); };
    table_.count(input.text, output, stream, add_words, piece_tiles);
  }

 private:
  // About 32 MiB of text, which needs 12 times as much scratch memory.
  static constexpr u64 piece_tiles = u64{1} << 15;

  void count_piece(const GlobalTable& table, Tiles tiles, Stream stream) const {
    TALLY_CUDA(cudaMemsetAsync(listed_.data(), 0, sizeof(u32), stream));
    launch(list_words, tiles.grid(listing_), stream, table.text, tiles, table.hash_mask,
           Records{hashes_.data(), words_.data()}, listed_.data());
    TALLY_CUDA(
        cudaMemcpyAsync(host_listed_.data(), listed_.data(), sizeof(u32), cudaMemcpyDeviceToHost, stream));
    TALLY_CUDA(cudaStreamSynchronize(stream));
    const u32 count = host_listed_[0];
    const u64* sorted = nullptr;
    sort(count, sorted, stream);
    launch(add_runs, adding_.grid_for(count, block_threads), stream, table, Span<const u64>(sorted, count));
  }

  // While the workspace is null, CUB only reports the size that it needs.
  std::size_t sort(u32 count, const u64*& sorted, Stream stream) const {
    cub::DoubleBuffer<u32> hashes(hashes_.data(), hashes_.data() + max_words_);
    cub::DoubleBuffer<u64> words(words_.data(), words_.data() + max_words_);
    std::size_t bytes = workspace_.size();
    TALLY_CUDA(cub::DeviceRadixSort::SortPairs(workspace_.data(), bytes, hashes, words,
                                               static_cast<int>(count), 0, hash_bits, stream));
    sorted = words.Current();
    return bytes;
  }

  GrowingTable table_;
  u64 max_words_;
  Buffer<u32> hashes_;
  Buffer<u64> words_;
  Buffer<u32> listed_;
  Buffer<u32> host_listed_;
  Buffer<std::byte> workspace_;
  Residency listing_;
  Residency adding_;
};

TALLY_VARIANT(SortScan, .summary = "Radix sort by hash, then the length of each word's run",
              .uses_host = true);

}  // namespace
}  // namespace tally::word_frequency
