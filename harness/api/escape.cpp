#include "harness/api/escape.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "harness/api/types.hpp"

namespace tally {
namespace {

struct Character {
  std::size_t length = 0;  // 0 if it is not UTF-8
  u32 code = 0;

  // It could move a terminal's cursor, end a line, or reverse the direction of the rest.
  bool is_control() const {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
  }
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {1, lead};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return {};
  u32 code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<u32, 5> lowest = {0, 0, 0x80, 0x800, 0x10000};  // below these a sequence is overlong
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= lowest[length] && code <= 0x10FFFF && !surrogate ? Character{length, code} : Character{};
}

std::string hex_escape(char byte) {
  std::array<char, 8> text{};
  std::snprintf(text.data(), text.size(), "\\x%02X", static_cast<unsigned char>(byte));
  return text.data();
}

std::string unicode_escape(u32 code) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "\\u%04x", code);
  return text.data();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    const std::size_t length = next.is_control() ? 0 : next.length;
    if (length == 0) result += hex_escape(text[0]);
    result += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return "'" + printable(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.length == 0) {
      json += '\\' + hex_escape(text[0]);
    } else if (next.is_control()) {
      json += unicode_escape(next.code);
    } else {
      if (next.code == '"' || next.code == '\\') json += '\\';
      json += text.substr(0, next.length);
    }
    text.remove_prefix(std::max<std::size_t>(1, next.length));
  }
  return json + '"';
}

}  // namespace tally
