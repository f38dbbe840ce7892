// The slot of `packed_keys`' table, in which a word of up to 16 bytes is its own key.
#pragma once

#include <array>

#include "variants/word_frequency/detail/key.hpp"
#include "variants/word_frequency/detail/word_table.hpp"

namespace tally::word_frequency {

static_assert(std::endian::native == std::endian::little);

struct alignas(32) KeyedWord {
  Key key;  // for a long word, the high half is its length
  u64 count = 0;
  const u8* letters = nullptr;  // of a long word

  static KeyedWord of_long(Bytes word, u64 hash_mask) {
    u64 hash = 0;
    const auto absorb = [&](u64 first) {
      Key part;
      std::memcpy(&part, &word[first], sizeof part);
      hash = mix(part.low ^ std::rotl(hash, 32), part.high);
    };
    for (u64 first = 0; first + sizeof(Key) < word.size(); first += sizeof(Key)) absorb(first);
    absorb(word.size() - sizeof(Key));  // overlaps the part before, so that no branch depends on the rest
    return {{Key::low_of_long(hash & hash_mask), word.size()}, 1, word.data()};
  }
  void keep_letters(LetterStore& store) {
    if (key.is_long()) letters = store.keep({letters, key.high});
  }

  u64 hash() const { return mix(key.low, key.high); }
  bool same_word(const KeyedWord& other) const {
    return key == other.key && (!key.is_long() || std::memcmp(letters, other.letters, key.high) == 0);
  }
  u64 length() const {
    return key.is_long() ? key.high : (std::bit_width(key.low) + 7) / 8 + (std::bit_width(key.high) + 7) / 8;
  }
  void write_to(ListWriter& list) const {
    const auto spelled = std::bit_cast<std::array<u8, sizeof(Key)>>(Key{key.low ^ spaces, key.high ^ spaces});
    list.write({key.is_long() ? letters : spelled.data(), length()}, count);
  }
};

// Entry n keeps the first n bytes of a key.
inline constexpr auto key_masks = [] {
  std::array<Key, sizeof(Key) + 1> masks{};
  for (u64 n = 1; n < masks.size(); ++n) {
    masks[n] = masks[n - 1];
    (n <= 8 ? masks[n].low : masks[n].high) |= u64{0xFF} << ((n - 1) % 8 * 8);
  }
  return masks;
}();

// Reads 16 bytes whatever the length, with a vector that every x86-64 and Arm processor has.
inline void write_key(const u8* letters, u64 length, u64* halves) {
  using Vector = u64 __attribute__((vector_size(sizeof(Key))));
  Vector key;
  Vector mask;
  std::memcpy(&key, letters, sizeof key);
  std::memcpy(&mask, &key_masks[length], sizeof mask);
  key = (key ^ spaces) & mask;
  std::memcpy(halves, &key, sizeof key);
}

}  // namespace tally::word_frequency
