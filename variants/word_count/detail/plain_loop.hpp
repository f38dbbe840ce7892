// The loop that `serial` runs once and `openmp` runs on every thread.
#pragma once

#include <algorithm>

#include "variants/word_count/contract.hpp"

namespace tally::word_count {

// Counts the word starts in `Count` bytes whose neighbours are all inside the text. Compilers vectorise it.
template <u8 Count>
[[gnu::always_inline]] inline u8 count_inside(const u8* bytes) {
  u8 words = 0;
  for (u64 i = 0; i < Count; ++i) words += starts_word_inside(bytes + i);
  return words;
}

// Counts the word starts in [first, last). A block of ASCII has only one-byte spaces, which are quicker to
// find. Neither of a block's loops has a branch to mispredict.
inline u64 count_starts(Bytes text, u64 first, u64 last) {
  constexpr u8 block = 128;
  u64 words = 0;
  for (; first < std::min(last, bytes_before); ++first) words += starts_word(text, first) ? 1 : 0;
  for (; first + block <= last && first + block + bytes_after <= text.size(); first += block) {
    const u8* const bytes = &text[first];
    u8 bits = bytes[-1];
    u8 starts = 0;
    for (u64 i = 0; i < block; ++i) {
      bits |= bytes[i];
      starts += starts_ascii_word((bytes - 1)[i], bytes[i]);
    }
    words += bits < 0x80 ? starts : count_inside<block>(bytes);
  }
  for (; first < last; ++first) words += starts_word(text, first) ? 1 : 0;
  return words;
}

}  // namespace tally::word_count
