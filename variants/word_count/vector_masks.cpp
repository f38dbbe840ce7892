// SIMD masks with Highway. A vector of bytes and the same vector one byte earlier each give a mask of white
// space, and words start where only the earlier mask is set. That is so little work that it is memory-bound
// on any core. A cache line that may hold a multi-byte space is counted again by the full rule.

#include <algorithm>

#include "harness/api/lines.hpp"
#include "variants/word_count/detail/plain_loop.hpp"
#include "variants/word_count/detail/threaded.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/word_count/vector_masks.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::word_count::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::int8_t, line_bytes>;

// Adding 119 moves 0x09 to 0x0D onto the five lowest signed bytes.
HWY_INLINE auto ascii_spaces(hn::Vec<Tag> bytes) {
  const Tag tag;
  return hn::Or(hn::Eq(bytes, hn::Set(tag, ' ')),
                hn::Lt(hn::Add(bytes, hn::Set(tag, 119)), hn::Set(tag, -123)));
}

HWY_INLINE auto load(const u8* address) {
  return hn::LoadU(Tag(), reinterpret_cast<const std::int8_t*>(address));
}

// Marks the bytes that may start a multi-byte space: C2 or E2 before one of eight bytes that include 80, 81,
// 85 and A0; and E1 or E3 with 80 two bytes later. These are rare in any language.
HWY_INLINE auto leads_at(const u8* address) {
  const auto all = [](u8 byte) HWY_ATTR { return hn::Set(Tag(), static_cast<std::int8_t>(byte)); };
  const auto even = hn::And(hn::Eq(hn::Or(load(address), all(0x20)), all(0xE2)),
                            hn::Eq(hn::Or(load(address + 1), all(0x25)), all(0xA5)));
  const auto odd = hn::Eq(hn::Or(load(address), all(0x02)), all(0xE3));
  return hn::Or(even, hn::And(odd, hn::Eq(load(address + 2), all(0x80))));
}

// Not inlined, so that its many constants do not take registers from the loop for ASCII.
HWY_NOINLINE u64 count_by_full_rule(const u8* line) { return count_inside<line_bytes>(line); }

HWY_INLINE u64 count_line(const u8* line) {
  const Tag tag;
  u64 words = 0;
  auto bits = hn::Zero(tag);
  for (u64 i = 0; i < line_bytes; i += hn::Lanes(tag)) {
    bits = hn::Or(bits, load(line + i));
    words += hn::CountTrue(tag, hn::AndNot(ascii_spaces(load(line + i)), ascii_spaces(load(line + i - 1))));
  }
  if (HWY_LIKELY(hn::AllFalse(tag, hn::Lt(bits, hn::Zero(tag))) && line[-1] < 0x80)) return words;
  auto leads = hn::FirstN(tag, 0);
  for (u64 i = 0; i < bytes_before + line_bytes; i += hn::Lanes(tag))
    leads = hn::Or(leads, leads_at(std::min(line - bytes_before + i, line + line_bytes - hn::Lanes(tag))));
  return hn::AllFalse(tag, leads) ? words : count_by_full_rule(line);
}

u64 count_by_masks(Bytes text, u64 first, u64 last) {
  // The vector loop takes the aligned cache lines whose neighbouring bytes are all inside the text.
  const u64 after = std::clamp(bytes_before, first, last);
  const u64 start = after + text.slice(after, last).head_size(line_bytes);
  const u64 lines = text.slice(start, last + bytes_after).slice(bytes_after, ~u64{0}).size() / line_bytes;
  u64 words = count_starts(text, first, start) + count_starts(text, start + lines * line_bytes, last);
  for_each_line(text.data(), start, lines, [&](u64 line) HWY_ATTR { words += count_line(&text[line]); });
  return words;
}

}  // namespace
}  // namespace tally::word_count::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::word_count {
namespace {

HWY_EXPORT(count_by_masks);

u64 count_with_best_vectors(Bytes text, u64 first, u64 last) {
  return HWY_DYNAMIC_DISPATCH(count_by_masks)(text, first, last);
}

TALLY_VARIANT(Threaded<count_with_best_vectors>,
              .summary = "Highway masks of white space, one byte apart; OpenMP", .role = Role::champion,
              .reproducible = true, .threaded = true);

}  // namespace
}  // namespace tally::word_count
#endif
