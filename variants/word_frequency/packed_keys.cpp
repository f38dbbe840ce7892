// SIMD tokenising and batched, prefetched probes, with no branch on a short word's length. Highway turns a
// block of text into a list of where words start and end. One load and a mask make each short word a key of
// two integers, and a frequent word then costs one comparison in its home slot (the first that it probes).
// Each thread has a bounded table of its own, in front of shared ones.

#include "variants/word_frequency/detail/keyed_words.hpp"
#include "variants/word_frequency/detail/threaded.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/word_frequency/packed_keys.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::word_frequency::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Table = WordTable<KeyedWord>;

// A block's keys and slots should stay in L1 between the loops.
constexpr u32 block_bytes = 1024;
constexpr u32 mask_bytes = 64;

using Tag = hn::CappedTag<std::int8_t, mask_bytes>;

// Bit i says whether byte i passes the test.
template <class Test>
HWY_INLINE u64 mask_of(const u8* address, Test test) {
  u64 mask = 0;
  for (u32 i = 0; i < mask_bytes; i += hn::Lanes(Tag())) {
    u64 bits = 0;
    hn::StoreMaskBits(Tag(), test(hn::LoadU(Tag(), reinterpret_cast<const std::int8_t*>(address + i))),
                      reinterpret_cast<u8*>(&bits));
    mask |= bits << i;
  }
  return mask;
}

// Marks the bytes that equal `one` or lie in [low, high]. The sum moves that range to the lowest signed
// bytes.
HWY_INLINE u64 mask_of(const u8* address, u8 one, u8 low, u8 high) {
  const auto all = [](int value) HWY_ATTR { return hn::Set(Tag(), static_cast<std::int8_t>(value)); };
  return mask_of(address, [&](auto bytes) HWY_ATTR {
    return hn::Or(hn::Eq(bytes, all(one)), hn::Lt(hn::Add(bytes, all(0x80 - low)), all(0x81 + high - low)));
  });
}

// Bit i says whether byte i is white space. `spill` carries the rest of a multi-byte space to the next mask.
HWY_INLINE u64 space_mask(const u8* address, u64& spill) {
  u64 mask = mask_of(address, ' ', '\t', '\r') | std::exchange(spill, 0);
  if (HWY_LIKELY(mask_of(address, [](auto bytes) HWY_ATTR { return hn::Lt(bytes, hn::Zero(Tag())); }) == 0))
    return mask;
  u64 leads = mask_of(address, word_count::two_byte_lead, word_count::lowest_three_byte_lead,
                      word_count::highest_three_byte_lead);
  for (; leads != 0; leads &= leads - 1) {
    const int i = std::countr_zero(leads);
    const u64 bits = (u64{1} << space_at({address + i, 3}, 0)) - 1;
    mask |= bits << i;
    spill |= bits >> 1 >> (63 - i);
  }
  return mask;
}

using Edge = std::uint16_t;
using Edges = Edge __attribute__((vector_size(8 * sizeof(Edge))));

// Entry n lists the bits that are set in n.
constexpr auto bit_lists = [] {
  std::array<std::array<Edge, 8>, 256> lists{};
  for (u32 n = 0; n < lists.size(); ++n) {
    for (u32 bits = n, i = 0; bits != 0; bits &= bits - 1) lists[n][i++] = std::countr_zero(bits);
  }
  return lists;
}();

// Lists the offsets at which words start and end, alternately, and returns how many there are.
HWY_INLINE u32 list_edges(const u8* block, Edge* edges, u64& spill) {
  Edges base = {};
  u64 count = 0;
  u64 after_space = 1;
  for (u32 first = 0; first < block_bytes; first += mask_bytes) {
    __builtin_prefetch(block + first + u64{2} * block_bytes);
    const u64 mask = space_mask(block + first, spill);
    u64 changes = mask ^ (mask << 1 | after_space);
    after_space = mask >> 63;
#pragma GCC unroll 8
    for (u32 i = 0; i < mask_bytes; i += 8, changes >>= 8, base += 8) {
      Edges listed;
      std::memcpy(&listed, &bit_lists[changes & 0xFF], sizeof listed);
      listed += base;
      std::memcpy(edges + count, &listed, sizeof listed);
      count += std::popcount(changes & 0xFF);
    }
  }
  return static_cast<u32>(count);
}

// A block's words. The arrays are uninitialised, since clearing them would cost as much as filling them.
struct Batch {
  // How far ahead of their use slots are prefetched: in a table that L2 can hold, and in a larger one.
  static constexpr u64 ahead_in_l2 = 24;
  static constexpr u64 ahead_in_memory = 72;
  static constexpr u64 words_in_l2 = 1 << 16;

  alignas(Key) u64 halves[block_bytes];  // each key's low and high half
  KeyedWord* homes[block_bytes / 2 + ahead_in_memory];
  const Edge* long_words[block_bytes / sizeof(Key)];  // each points to a word's two edges
  u64 short_count;
  u64 long_count;

  Key key(u64 i) const { return {halves[2 * i], halves[2 * i + 1]}; }
};

// Each loop is a function of its own, so that it keeps all its values in registers.
HWY_NOINLINE void make_keys(const u8* block, const Edge* edges, u32 words, Batch& batch) {
  u64* next = batch.halves;
  batch.long_count = 0;
#pragma GCC unroll 2
  for (const Edge* const end = edges + u64{2} * words; edges != end; edges += 2) {
    const u64 start = edges[0];
    const u64 length = edges[1] - start;
    if (length > sizeof(Key)) [[unlikely]] {
      batch.long_words[batch.long_count++] = edges;
    } else {
      write_key(block + start, length, next);
      next += 2;
    }
  }
  batch.short_count = (next - batch.halves) / 2;
}

// The compiler vectorises this one.
HWY_NOINLINE void find_homes(Table::Homes homes, Batch& batch) {
  const u64 count = batch.short_count;
  for (u64 i = 0; i < count; ++i)
    batch.homes[i] = homes.of(mix(batch.halves[2 * i], batch.halves[2 * i + 1]));
  std::fill_n(&batch.homes[count], Batch::ahead_in_memory, homes.slots);
}

// Counts the words that are in their home slots. The rest move to the front of the batch, and their number is
// returned. They are added later, since an insertion can reallocate the table.
template <u64 ahead>
HWY_NOINLINE u64 count_at_home(Batch& batch) {
  for (u64 i = 0; i < ahead; ++i) __builtin_prefetch(batch.homes[i]);
  u64 left = 0;
  const u64 count = batch.short_count;
#pragma GCC unroll 2
  for (u64 i = 0; i < count; ++i) {
    __builtin_prefetch(batch.homes[i + ahead]);
    if (KeyedWord* const home = batch.homes[i]; home->key == batch.key(i)) [[likely]] {
      ++home->count;
    } else {
      std::memmove(&batch.halves[2 * left++], &batch.halves[2 * i], sizeof(Key));
    }
  }
  return left;
}

HWY_NOINLINE void count_long_words(const u8* block, u64 hash_mask, const Batch& batch, Table& table) {
  std::array<KeyedWord, block_bytes / sizeof(Key)> words;
  for (u64 i = 0; i < batch.long_count; ++i) {
    const Edge* const edges = batch.long_words[i];
    words[i] = KeyedWord::of_long({block + edges[0], u64{edges[1]} - edges[0]}, hash_mask);
  }
  table.add_all({words.data(), batch.long_count});
}

// Counts the words that end in a block, and returns the offset at which the uncounted rest starts. `block`
// may be a padded copy of `in_text`.
u32 count_block(const u8* block, const u8* in_text, u64 hash_mask, Table& table) {
  std::array<Edge, block_bytes + 8> edges;
  Batch batch;
  u64 spill = 0;
  const u32 edge_count = list_edges(block, edges.data(), spill);
  make_keys(block, edges.data(), edge_count / 2, batch);
  find_homes(table.homes(), batch);
  const u64 left = table.extent().words <= Batch::words_in_l2 ? count_at_home<Batch::ahead_in_l2>(batch)
                                                              : count_at_home<Batch::ahead_in_memory>(batch);
  if (table.is_full()) {  // most of these are not in it, and probing costs more than spilling the others
    for (u64 i = 0; i < left; ++i) table.overflow({batch.key(i), 1});
  } else {
    for (u64 i = 0; i < left; ++i) table.add({batch.key(i), 1});
  }
  if (batch.long_count != 0) count_long_words(in_text, hash_mask, batch, table);
  return edge_count % 2 == 0 ? block_bytes + std::popcount(spill) : edges[edge_count - 1];
}

void count_by_keys(Bytes text, u64 hash_mask, Table& table) {
  constexpr u64 reach = block_bytes + sizeof(Key);
  std::array<u8, reach> padded;
  for (u64 at = 0; at < text.size();) {
    const u8* block = &text[at];
    if (const u64 left = text.size() - at; left < reach) {
      padded.fill(' ');
      std::memcpy(padded.data(), block, left);
      block = padded.data();
    }
    u64 done = count_block(block, &text[at], hash_mask, table);
    if (done == 0) {
      // One word fills the block. The search starts at the block's end, so that the loop advances even if a
      // mapped file changes meanwhile.
      done = end_of_word(text, at + block_bytes) - at;
      table.add(KeyedWord::of_long(text.slice(at, at + done), hash_mask));
    }
    at += done;
  }
}

}  // namespace
}  // namespace tally::word_frequency::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::word_frequency {
namespace {

HWY_EXPORT(count_by_keys);

void count_with_best_vectors(Bytes text, u64 hash_mask, WordTable<KeyedWord>& table) {
  HWY_DYNAMIC_DISPATCH(count_by_keys)(text, hash_mask, table);
}

using PackedKeys = Threaded<KeyedWord, count_with_best_vectors>;

TALLY_VARIANT(PackedKeys, .summary = "Highway finds the words, and short ones are their own keys; OpenMP",
              .role = Role::champion, .threaded = true);

}  // namespace
}  // namespace tally::word_frequency
#endif
