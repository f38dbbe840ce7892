#include "variants/portfolio_value/detail/batched_lookup.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/portfolio_value/detail/batched_lookup.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::portfolio_value::HWY_NAMESPACE {
namespace {

// The arithmetic and the table reads are separate loops, so that the compiler vectorizes the arithmetic.
template <u32 Words>
HWY_INLINE void hash_names(const AnyPerfectTable& table, Span<const u64> names, Slots& slots) {
  // About what a core's L2 holds.
  constexpr u64 cached_slots = (512 << 10) / sizeof(PerfectSlot<Words>);
  const PerfectHash hash = table.hash;
  const bool large = hash.slots > cached_slots;
  const u64 count = names.size() / Words;
  std::array<u64, batch_positions> hashes;
  std::array<u32, batch_positions> pilots;  // at first, their buckets
  for (u64 i = 0; i < count; ++i) {
    hashes[i] = Name<Words>::at(names, i).hash(hash.seed);
    pilots[i] = hash.bucket_of(hashes[i]);
  }
#pragma GCC unroll 8
  for (u64 i = 0; i < count; ++i) pilots[i] = table.pilots[pilots[i]];
  for (u64 i = 0; i < count; ++i) slots[i] = hash.slot_of(hashes[i], pilots[i]);
  for (u64 i = 0; large && i < count; ++i)
    __builtin_prefetch(static_cast<const PerfectSlot<Words>*>(table.slots) + slots[i]);
}

void hash_any_width(const AnyPerfectTable& table, Span<const u64> names, Slots& slots) {
  if (table.name_words == 1) return hash_names<1>(table, names, slots);
  if (table.name_words == 2) return hash_names<2>(table, names, slots);
  hash_names<4>(table, names, slots);
}

}  // namespace
}  // namespace tally::portfolio_value::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::portfolio_value {

HWY_EXPORT(hash_any_width);

void find_slots(const AnyPerfectTable& table, const Input& input, u64 first, u64 last, Slots& slots) {
  // Hardware prefetchers stop at page boundaries.
  constexpr u64 line_words = 8;
  for (u64 i = first; i < last; i += line_words) __builtin_prefetch(&input.weights[i]);
  const u64 words = table.name_words;
  HWY_DYNAMIC_DISPATCH(hash_any_width)(table, input.names.slice(first * words, last * words), slots);
  const Span<const u64> next = input.names.slice(last * words, (last + batch_positions) * words);
  for (u64 i = 0; i < next.size(); i += line_words) __builtin_prefetch(&next[i]);
}

}  // namespace tally::portfolio_value
#endif
