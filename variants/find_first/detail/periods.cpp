#include "variants/find_first/detail/periods.hpp"

#include <bit>

#include "harness/api/lines.hpp"
#include "variants/find_first/detail/automaton.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/find_first/detail/periods.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tally::find_first::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sets a bit for each byte of the line that equals the byte one period later.
HWY_INLINE u64 repeats(const u8* line, u64 period) {
  const hn::CappedTag<u8, line_bytes> tag;
  u64 all = 0;
  for (u64 i = 0; i < line_bytes; i += hn::Lanes(tag)) {
    u64 bits = 0;
    const auto same = hn::Eq(hn::LoadU(tag, line + i), hn::LoadU(tag, line + i + period));
    hn::StoreMaskBits(tag, same, reinterpret_cast<u8*>(&bits));
    all |= bits << i;
  }
  return all;
}

// The bits at which `count` set bits in a row begin.
HWY_INLINE u64 run_starts(u64 bits, u64 count) {
  u64 known = 1;
  for (; 2 * known < count; known *= 2) bits &= bits >> known;
  return bits & bits >> (count - known);
}

// Looks for `count` bytes in a row that equal those one period later.
u64 first_run(Bytes text, u64 period, u64 count) {
  constexpr u64 prefetch_bytes = 2048;  // far, since there is only one stream of loads
  u64 start = 0;                        // of the run that reaches this line
  for (u64 line = 0; line + period + line_bytes <= text.size(); line += line_bytes) {
    __builtin_prefetch(text.data() + line + period + prefetch_bytes);
    const u64 bits = repeats(&text[line], period);
    const u64 head = std::countr_one(bits);
    if (line + head - start >= count) break;
    if (head == line_bytes) continue;
    const u64 tail = line_bytes - std::countl_one(bits);
    start = line + tail;
    if (tail - head < count + 2) continue;  // no room between the first break and the last
    if (const u64 inside = run_starts(bits, count); inside != 0) return line + std::countr_zero(inside);
  }
  return start;
}

}  // namespace
}  // namespace tally::find_first::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tally::find_first {
namespace {

HWY_EXPORT(first_run);

}  // namespace

u64 shortest_period(Bytes needle) {
  const std::vector<u32> entries = automaton_entries(needle);
  const Automaton automaton{{entries.data(), entries.size()}};
  u32 border = 0;
  for (const u8 byte : needle.slice(1, needle.size())) border = automaton.advance(border, byte);
  return needle.size() - border;
}

u64 skip_broken_periods(Bytes text, u64 period, u64 length) {
  return HWY_DYNAMIC_DISPATCH(first_run)(text, period, length - period);
}

}  // namespace tally::find_first
#endif
