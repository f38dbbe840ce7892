// The Knuth-Morris-Pratt (KMP) automaton, from which a needle's shortest period follows.
#pragma once

#include <vector>

#include "variants/find_first/contract.hpp"

namespace tally::find_first {

// Entry k holds the needle's byte k in its low 8 bits, and the failure link above them: one more than the
// length of the longest shorter match that could continue, or 0 if there is none.
struct Automaton {
  Span<const u32> entries;

  // Returns how many of the needle's bytes match after `byte`. `matched` must be less than its length.
  u32 advance(u32 matched, u32 byte) const {
    for (;; --matched) {
      const u32 entry = entries[matched];
      if ((entry & 0xFF) == byte) return matched + 1;
      matched = entry >> 8;
      if (matched == 0) return 0;
    }
  }
};

inline std::vector<u32> automaton_entries(Bytes needle) {
  std::vector<u32> entries(needle.begin(), needle.end());
  const Automaton known{{entries.data(), entries.size()}};
  // `border` is the state after the needle's bytes 1 to k - 1.
  for (u32 k = 1, border = 0; k < needle.size(); border = known.advance(border, needle[k++]))
    entries[k] |= needle[border] == needle[k] ? entries[border] & ~0xFFU : (border + 1) << 8;
  return entries;
}

}  // namespace tally::find_first
