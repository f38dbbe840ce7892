// A library's hash map, used as an expert would use it. Keys are views of the text, so no word is copied
// until the list is made, and each call reserves the size that the last one reached.
#pragma once

#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {

template <template <class...> class Map, template <class> class Hash>
class LibraryMap {
 public:
  LibraryMap(const Setup& setup, u64 /*capacity*/, Resources&) : hash_{setup.hash_mask} {}

  void operator()(Input input, Output& output, Stream) {
    u64 room = last_size_ + 1;
    Counts counts = with_room(room);
    for_each_word(input.text, [&](Bytes word) {
      if (counts.size() == room) [[unlikely]]
        grow(counts, room *= 2);
      ++counts[as_chars(word)];
    });
    last_size_ = counts.size();

    Extent all{counts.size()};
    for (const auto& [word, count] : counts) all.letters += word.size();
    ListWriter::make_room(output, all);
    ListWriter list(output);
    for (const auto& [word, count] : counts)
      list.write({reinterpret_cast<const u8*>(word.data()), word.size()}, count);
  }

 private:
  // Not noexcept, so that libstdc++ caches each node's hash, as it does for std::hash of a string.
  struct MaskedHash {
    u64 mask;
    std::size_t operator()(std::string_view word) const { return Hash<std::string_view>{}(word)&mask; }
  };

  using Counts = Map<std::string_view, u64, MaskedHash>;

  // The map never grows by itself, because an Abseil map that runs out of memory while growing cannot be
  // destroyed.
  Counts with_room(u64 words) const { return Counts(words + words / 7 + 1, hash_); }

  void grow(Counts& counts, u64 words) const {
    Counts larger = with_room(words);
    larger.merge(counts);
    counts.swap(larger);
  }

  MaskedHash hash_;
  u64 last_size_ = 0;
};

}  // namespace tally::word_frequency
