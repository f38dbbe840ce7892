// One increment per two bytes. A core counts no faster than it stores, so each thread counts pairs of
// neighbouring bytes in a table of 65,536 counters, and folds that into 256 counts at the end. The counters
// are single bytes that carry when they wrap, so the table stays in or near the L1 cache. Blocks that repeat
// a short pattern would make increments wait for each other, so SIMD compares find them and add them at once.

#include <algorithm>

#include "harness/api/lines.hpp"
#include "harness/api/shares.hpp"
#include "variants/byte_histogram/detail/plain_loop.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/byte_histogram/pair_table.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::byte_histogram::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr u64 block_bytes = 512;
constexpr u64 period = 8;
constexpr u64 prefetch_bytes = 2048;  // far enough ahead to hide memory latency

// Whether the block repeats every `period` bytes. It reads that many past the block. Ordinary text fails at
// the first vector.
HWY_INLINE bool repeats(const u8* block) {
  const hn::CappedTag<u8, line_bytes> bytes;
  for (u64 i = 0; i < block_bytes; i += hn::Lanes(bytes)) {
    if (!hn::AllTrue(bytes, hn::Eq(hn::LoadU(bytes, block + i), hn::LoadU(bytes, block + i + period))))
      return false;
  }
  return true;
}

// Each eight bytes are loaded before the previous eight are counted, for the reason given in plain_loop.hpp,
// so this also reads eight bytes past the block.
HWY_INLINE void add_pairs(const u8* block, u8* pairs, u64* counts) {
  u64 next = 0;
  std::memcpy(&next, block, sizeof next);
  for (const u8* line = block; line != block + block_bytes; line += line_bytes) {
    __builtin_prefetch(line + prefetch_bytes);
#pragma GCC unroll 8
    for (u64 i = sizeof next; i <= line_bytes; i += sizeof next) {
      const u64 eight = next;
      std::memcpy(&next, line + i, sizeof next);
#pragma GCC unroll 4
      for (int shift = 0; shift < 64; shift += 16) {
        const u64 pair = eight >> shift & 0xFFFF;
        if (HWY_LIKELY(++pairs[pair] != 0)) continue;
        counts[pair & 0xFF] += 256;
        counts[pair >> 8] += 256;
      }
    }
  }
}

// `pairs` is null for a text too short to pay for clearing and folding it.
void add_text(Bytes text, u8* pairs, u64* counts) {
  u64 done = 0;
  for (; done + block_bytes + period <= text.size(); done += block_bytes) {
    const u8* const block = &text[done];
    if (repeats(block)) {
      for (u64 i = 0; i < block_bytes; i += line_bytes) __builtin_prefetch(block + i + prefetch_bytes);
      for (u64 i = 0; i < period; ++i) counts[block[i]] += block_bytes / period;
    } else if (pairs == nullptr) {
      add_bytes({block, block_bytes}, counts);
    } else {
      add_pairs(block, pairs, counts);
    }
  }
  add_bytes(text.slice(done, text.size()), counts);
}

// A row's sum counts one byte of the pairs, and a column's sum the other. Neither can overflow 16 bits.
void fold(const u8* pairs, u64* counts) {
  std::array<std::uint16_t, byte_values> columns{};
  for (u64 row = 0; row < byte_values; ++row) {
    std::uint16_t sum = 0;
    for (u64 column = 0; column < byte_values; ++column) {
      sum += pairs[row * byte_values + column];
      columns[column] += pairs[row * byte_values + column];
    }
    counts[row] += sum;
  }
  for (u64 column = 0; column < byte_values; ++column) counts[column] += columns[column];
}

}  // namespace
}  // namespace tally::byte_histogram::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::byte_histogram {
namespace {

HWY_EXPORT(add_text);
HWY_EXPORT(fold);

constexpr u64 table_bytes = u64{byte_values} * byte_values;
constexpr u64 min_bytes_for_pairs = 32 << 10;

class PairTable {
 public:
  PairTable(const Setup&, u64 /*capacity*/, Resources& resources)
      : threads_(resources.threads()), tables_(resources.buffer<u8>(table_bytes * threads_)) {}

  void operator()(Input input, Output& output, Stream) const {
    std::ranges::fill(output.counts.span(), 0);
    share_out(input.text.size(), threads_, [&](Shares& shares) {
      auto stretch = shares.next();
      if (!stretch) return;
      const bool in_pairs = stretch->last - stretch->first >= min_bytes_for_pairs;
      u8* const pairs = in_pairs ? &tables_[table_bytes * shares.thread()] : nullptr;
      if (in_pairs) std::memset(pairs, 0, table_bytes);
      Result mine{};
      for (; stretch; stretch = shares.next())
        HWY_DYNAMIC_DISPATCH(add_text)(input.text.slice(stretch->first, stretch->last), pairs, mine.data());
      if (in_pairs) HWY_DYNAMIC_DISPATCH(fold)(pairs, mine.data());
      add_to_output(mine, output);
    });
  }

 private:
  int threads_;
  Buffer<u8> tables_;
};

TALLY_VARIANT(PairTable, .summary = "One increment for each pair of bytes; Highway vectors skip runs; OpenMP",
              .role = Role::champion, .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::byte_histogram
#endif
