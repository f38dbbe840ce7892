// The plain table of `serial` and `openmp`: a slot points to the word's first occurrence in the text.
#pragma once

#include "variants/word_frequency/detail/word_table.hpp"

namespace tally::word_frequency {

struct alignas(32) ViewedWord {
  Bytes word;
  u64 hashed = 0;
  u64 count = 0;

  u64 hash() const { return hashed; }
  bool same_word(const ViewedWord& other) const {
    // A loop, since most words are too short to pay for a call of memcmp.
    if (hashed != other.hashed || word.size() != other.word.size()) return false;
    u8 differing = 0;
    for (u64 i = 0; i < word.size(); ++i) differing |= word[i] ^ other.word[i];
    return differing == 0;
  }
  u64 length() const { return word.size(); }
  void write_to(ListWriter& list) const { list.write(word, count); }
};

// One pass finds each word and hashes it with FNV-1a.
inline void count_viewed_words(Bytes text, u64 hash_mask, WordTable<ViewedWord>& table) {
  for (u64 at = 0; at < text.size();) {
    const u64 start = at;
    u64 hash = 0xCBF29CE484222325;
    u32 space = 0;
    for (; at < text.size() && (space = space_at(text, at)) == 0; ++at)
      hash = (hash ^ text[at]) * 0x100000001B3;
    // FNV-1a mixes the last byte poorly into the high bits, which pick the slot, so multiply once more.
    if (at != start) table.add({Bytes(&text[start], at - start), hash * 0x9E3779B97F4A7C15 & hash_mask, 1});
    at += space;
  }
}

}  // namespace tally::word_frequency
