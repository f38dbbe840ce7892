// What Unicode says about a text in UTF-8. Bytes that are not UTF-8 are kept as they are.
#pragma once

#include <string>
#include <string_view>

#include "harness/api/types.hpp"

namespace tally::datasets {

struct Character {
  std::int32_t code = -1;  // negative for a byte that is not UTF-8
  u32 bytes = 1;

  bool is_letter() const;
  // An accent, another mark or a Hangul jamo, which NFC may join to the character before it.
  bool combines() const;
  std::string spelling() const;
};

// Of a text that is not empty.
Character first_character(std::string_view text);

constexpr bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
bool has_letter_or_digit(std::string_view text);

// In NFC, in which canonically equal texts have the same bytes.
std::string composed(std::string_view text);

// With full case folding, and in NFC.
std::string folded(std::string_view text);

// Without the punctuation at its ends: Unicode's, and the symbols that ASCII counts as such.
std::string_view without_punctuation(std::string_view text);

}  // namespace tally::datasets
