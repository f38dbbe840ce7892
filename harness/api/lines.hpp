// Visits bytes one cache line at a time, as several interleaved streams with software prefetch. On a Xeon
// that gives one core 75% more bandwidth than a single sequential stream.
#pragma once

#include <algorithm>

#include "harness/api/types.hpp"

namespace tally {

inline constexpr u64 line_bytes = 64;

constexpr u64 no_limit() { return ~u64{0}; }

// The length of each stream but the last, which gets what is left. Streams that lie whole pages apart compete
// for the same cache sets and all cross a page's end at once, so those are staggered.
constexpr u64 stream_lines(u64 lines, u64 streams) {
  constexpr u64 page_lines = 4096 / line_bytes;
  const u64 even = ceil_div(lines, streams);
  return even % page_lines == 0 ? even + page_lines / streams + 1 : even;
}

// Calls `visit(offset)` for `lines` lines from `first` on, in no fixed order. `visit` reads at about
// `base + offset`. `limit()` may fall meanwhile, and lines from there on may be skipped.
template <class Visit, class Limit = u64 (*)()>
[[gnu::always_inline]] inline void for_each_line(const u8* base, u64 first, u64 lines, Visit&& visit,
                                                 Limit&& limit = no_limit) {
  // More streams, or a longer prefetch distance, gain nothing.
  constexpr u64 streams = 8;
  constexpr u64 prefetch_bytes = 1024;
  const u64 length = stream_lines(lines, streams) * line_bytes;
  for (u64 step = first; step < first + length; step += line_bytes) {
    const u64 end = std::min(first + lines * line_bytes, limit());
    if (step >= end) return;
    for (u64 offset = step; offset < end; offset += length) {
      __builtin_prefetch(base + offset + prefetch_bytes);
      visit(offset);
    }
  }
}

}  // namespace tally
