// Words are separated by the characters with Unicode's White_Space property, in UTF-8. Any other byte is a
// letter, even if it is not valid UTF-8. No space starts inside another character, so a text needs no
// decoding.
#pragma once

#include "harness/api/text_contract.hpp"

namespace tally::word_count {

// The rule is written once, for one position or for many at a time. `in(n, low, high)` returns a mask of the
// positions p at which byte p + n lies in [low, high]. Each function returns a mask of the positions at which
// a space of its length starts.

// Tab, line feed, vertical tab, form feed, carriage return and space.
template <class In>
TALLY_HOST_DEVICE constexpr auto one_byte_spaces(const In& in) -> decltype(in(0, 0, 0)) {
  return in(0, 0x09, 0x0D) | in(0, 0x20, 0x20);
}

// U+0085 and U+00A0.
template <class In>
TALLY_HOST_DEVICE constexpr auto two_byte_spaces(const In& in) -> decltype(in(0, 0, 0)) {
  return in(0, 0xC2, 0xC2) & (in(1, 0x85, 0x85) | in(1, 0xA0, 0xA0));
}

// U+1680; U+2000 to U+200A, U+2028, U+2029 and U+202F; U+205F; and U+3000.
template <class In>
TALLY_HOST_DEVICE constexpr auto three_byte_spaces(const In& in) -> decltype(in(0, 0, 0)) {
  const auto is = [&](int n, u8 byte) { return in(n, byte, byte); };
  return (is(0, 0xE1) & is(1, 0x9A) & is(2, 0x80)) |
         (is(0, 0xE2) & is(1, 0x80) & (in(2, 0x80, 0x8A) | in(2, 0xA8, 0xA9) | is(2, 0xAF))) |
         (is(0, 0xE2) & is(1, 0x81) & is(2, 0x9F)) | (is(0, 0xE3) & is(1, 0x80) & is(2, 0x80));
}

// The lead bytes of the multi-byte ("wide") spaces.
inline constexpr u8 two_byte_lead = 0xC2;
inline constexpr u8 lowest_three_byte_lead = 0xE1;
inline constexpr u8 highest_three_byte_lead = 0xE3;

// Whether a word starts at a byte depends on the three bytes before it and the two after it.
inline constexpr u64 bytes_before = 3;
inline constexpr u64 bytes_after = 2;

// The `in` for one position. Its mask is 0 or 0xFF, like a SIMD comparison's, so loops over it vectorise.
struct BytesAt {
  const u8* place;

  TALLY_HOST_DEVICE constexpr u8 operator()(int n, u8 low, u8 high) const {
    return -static_cast<u8>(static_cast<u8>(place[n] - low) <= static_cast<u8>(high - low));
  }
};

// Knows only ASCII's six spaces.
TALLY_HOST_DEVICE constexpr bool is_space(u8 byte) { return one_byte_spaces(BytesAt{&byte}) != 0; }

// The length of the space that starts at byte i, or 0.
TALLY_HOST_DEVICE constexpr u32 space_at(Bytes text, u64 i) {
  const u8 lead = text[i];
  if (lead > ' ' && lead < two_byte_lead) return 0;
  if (lead <= ' ') return is_space(lead) ? 1 : 0;
  const BytesAt here{&text[i]};
  if (lead == two_byte_lead) return i + 2 <= text.size() && two_byte_spaces(here) != 0 ? 2 : 0;
  const bool may_be = lead >= lowest_three_byte_lead && lead <= highest_three_byte_lead;
  return may_be && i + 3 <= text.size() && three_byte_spaces(here) != 0 ? 3 : 0;
}

// The length of the space that ends just before byte i, or 0. `i` may be the text's size.
TALLY_HOST_DEVICE constexpr u32 space_before(Bytes text, u64 i) {
  if (i == 0) return 0;
  if (text[i - 1] < 0x80) return is_space(text[i - 1]) ? 1 : 0;
  if (i >= 2 && space_at(text, i - 2) == 2) return 2;
  return i >= 3 && space_at(text, i - 3) == 3 ? 3 : 0;
}

// For two bytes of ASCII: 1 if a word starts at the second, and else 0.
TALLY_HOST_DEVICE constexpr u8 starts_ascii_word(u8 before, u8 here) {
  return one_byte_spaces(BytesAt{&before}) & ~one_byte_spaces(BytesAt{&here}) & 1;
}

// Whether a word starts at byte i. Counting words is counting these.
TALLY_HOST_DEVICE constexpr bool starts_word(Bytes text, u64 i) {
  const u8 before = i == 0 ? u8{' '} : text[i - 1];
  if ((before | text[i]) < 0x80) return starts_ascii_word(before, text[i]) != 0;
  return (i == 0 || space_before(text, i) != 0) && space_at(text, i) == 0;
}

// A branch-free starts_word() that returns 1 or 0, for a byte whose neighbours are all inside the text.
TALLY_HOST_DEVICE constexpr u8 starts_word_inside(const u8* byte) {
  const BytesAt here{byte};
  const u8 after_space = one_byte_spaces(BytesAt{byte - 1}) | two_byte_spaces(BytesAt{byte - 2}) |
                         three_byte_spaces(BytesAt{byte - 3});
  const u8 space = one_byte_spaces(here) | two_byte_spaces(here) | three_byte_spaces(here);
  return after_space & ~space & 1;
}

}  // namespace tally::word_count
