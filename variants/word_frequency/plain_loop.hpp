// For CPU variants: finding words one byte at a time, and writing the output list.
#pragma once

#include <cstring>
#include <utility>

#include "variants/word_frequency/contract.hpp"

namespace tally::word_frequency {

// The end of the word that contains byte i.
inline u64 end_of_word(Bytes text, u64 i) {
  while (i < text.size() && space_at(text, i) == 0) ++i;
  return i;
}

template <class Visit>
void for_each_word(Bytes text, Visit visit) {
  for (u64 at = 0; at < text.size();) {
    if (const u32 space = space_at(text, at); space != 0) {
      at += space;
      continue;
    }
    const u64 start = std::exchange(at, end_of_word(text, at + 1));
    visit(Bytes(&text[start], at - start));
  }
}

// The part of the text that holds the words that start in [first, last).
inline Bytes whole_words(Bytes text, u64 first, u64 last) {
  while (first > 0 && first < last && space_before(text, first) == 0) ++first;
  while (first < last && last < text.size() && space_before(text, last) == 0) ++last;
  return text.slice(first, last);
}

// The size of a part of a list, or the position at which it starts.
struct Extent {
  u64 words = 0;
  u64 letters = 0;
};

class ListWriter {
 public:
  static void make_room(Output& output, Extent all) {
    output.entries.use(all.words);
    output.letters.use(all.letters);
  }

  explicit ListWriter(Output& output, Extent start = {})
      : entries_(output.entries.data()), letters_(output.letters.data()), at_(start) {}

  void write(Bytes word, u64 count) {
    entries_[at_.words++] = {count, at_.letters, word.size()};
    std::memcpy(letters_ + at_.letters, word.data(), word.size());
    at_.letters += word.size();
  }

 private:
  Entry* entries_;
  u8* letters_;
  Extent at_;
};

}  // namespace tally::word_frequency
