// Unicode properties and normalization of UTF-8 text. Invalid bytes are kept as they are.
#pragma once

#include <string>
#include <string_view>

#include "harness/api/types.hpp"

namespace tally::datasets {

struct Character {
  std::int32_t code = -1;  // negative for a byte that is not UTF-8
  u32 bytes = 1;

  bool is_letter() const;
  bool is_symbol() const;  // such as + or ▲, but no currency sign
  // Whether NFC may join it to the character before it: a combining mark or a Hangul jamo.
  bool combines() const;
  std::string utf8() const;
};

// The text must not be empty.
Character first_character(std::string_view text);

constexpr bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

// These count an invalid byte as a letter, since it is probably one in another encoding.
bool has_letter(std::string_view text);
bool has_letter_or_digit(std::string_view text);

// Normalizes to NFC, in which canonically equal texts have the same bytes.
std::string composed(std::string_view text);

// Applies full case folding, and normalizes to NFC.
std::string folded(std::string_view text);

// Unicode's NFKC_Casefold, which also turns wide forms into plain ones and drops invisible characters.
std::string loosely_folded(std::string_view text);

// Strips Unicode's punctuation, and the symbols of ispunct(), from both ends.
std::string_view without_punctuation(std::string_view text);

}  // namespace tally::datasets
