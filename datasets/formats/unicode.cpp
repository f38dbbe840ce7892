#include "datasets/formats/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <new>

namespace tally::datasets {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool in_categories(Character c, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(c.code);
  return category >= first && category <= last;
}

bool is_punctuation(Character c) {
  if (c.code >= 0 && c.code < 0x80) return std::ispunct(c.code) != 0;
  return in_categories(c, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

Character last_character(std::string_view text) {
  std::size_t bytes = 1;
  while (bytes < std::min<std::size_t>(4, text.size()) && is_continuation_byte(text[text.size() - bytes]))
    ++bytes;
  const Character last = first_character(text.substr(text.size() - bytes));
  return last.bytes == bytes ? last : Character{};
}

// The length of the longest prefix that is valid UTF-8.
std::size_t valid_bytes(std::string_view text) {
  std::size_t bytes = 0;
  for (Character c; bytes < text.size() && (c = first_character(text.substr(bytes))).code >= 0;)
    bytes += c.bytes;
  return bytes;
}

std::string mapped(std::string_view text, int options) {
  std::string result;
  while (!text.empty()) {
    const std::size_t valid = valid_bytes(text);
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(valid), &bytes,
                     static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owned(bytes, std::free);
    if (size < 0) throw std::bad_alloc();
    result.append(reinterpret_cast<const char*>(bytes), size).append(text.substr(valid, 1));
    text.remove_prefix(std::min(valid + 1, text.size()));
  }
  return result;
}

bool has_character(std::string_view text, bool (*test)(Character)) {
  for (Character c; !text.empty(); text.remove_prefix(c.bytes)) {
    c = first_character(text);
    if (c.code < 0 || test(c)) return true;
  }
  return false;
}

}  // namespace

bool Character::is_letter() const { return in_categories(*this, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO); }

bool Character::is_symbol() const {
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_SM || category == UTF8PROC_CATEGORY_SO;
}

bool Character::combines() const {
  constexpr std::int32_t first_mark = 0x300;
  return code >= first_mark && (in_categories(*this, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME) ||
                                (code >= 0x1161 && code <= 0x11C2));
}

std::string Character::utf8() const {
  std::array<utf8proc_uint8_t, 4> encoded{};
  return {encoded.data(), encoded.data() + utf8proc_encode_char(code, encoded.data())};
}

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes =
      utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes < 0 ? Character{} : Character{code, static_cast<u32>(bytes)};
}

bool is_ascii(std::string_view text) {
  u8 bits = 0;
  for (const char byte : text) bits |= byte;
  return bits < 0x80;
}

bool is_utf8(std::string_view text) { return is_ascii(text) || valid_bytes(text) == text.size(); }

bool has_letter(std::string_view text) {
  return has_character(text, [](Character c) { return c.is_letter(); });
}

bool has_letter_or_digit(std::string_view text) {
  return has_character(text, [](Character c) {
    return c.is_letter() || in_categories(c, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
  });
}

std::string composed(std::string_view text) { return is_ascii(text) ? std::string(text) : mapped(text, 0); }

std::string folded(std::string_view text) {
  // Compose first, since folding can depend on the order of a letter's accents.
  if (!is_ascii(text)) return mapped(composed(text), UTF8PROC_CASEFOLD);
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string loosely_folded(std::string_view text) {
  return is_ascii(text) ? folded(text) : mapped(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE);
}

std::string_view without_punctuation(std::string_view text) {
  for (Character c; !text.empty() && is_punctuation(c = first_character(text));) text.remove_prefix(c.bytes);
  for (Character c; !text.empty() && is_punctuation(c = last_character(text));) text.remove_suffix(c.bytes);
  return text;
}

}  // namespace tally::datasets
