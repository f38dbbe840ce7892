#include "harness/api/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace tally {
namespace {

struct Character {
  std::size_t length = 0;  // 0 if it is not UTF-8
  u32 code = 0;

  // It could move a terminal's cursor, end a line, or turn the rest of one round.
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

// Whether letters can be part of a number, a date or a time.
bool is_date_word(std::string_view word) {
  constexpr std::array months = {"january", "february", "march",     "april",   "may",      "june",
                                 "july",    "august",   "september", "october", "november", "december"};
  return word == "e" || word == "t" || word == "am" || word == "pm" ||
         std::ranges::any_of(months,
                             [&](std::string_view m) { return word.size() >= 3 && m.starts_with(word); });
}

bool changes_in_spreadsheet(std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  if (start == std::string_view::npos) return false;
  if (std::string_view("=+-@'#").find(text[start]) != std::string_view::npos) return true;
  constexpr std::size_t exact_digits = 15;
  constexpr std::string_view digits = "0123456789";
  if (text.find_first_not_of(digits) == std::string_view::npos)
    return text.size() > exact_digits || (text.size() > 1 && text.front() == '0');

  constexpr std::size_t longest_word = 9;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const bool has_digit = text.find_first_of(digits) != std::string_view::npos;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    std::string word;
    for (; at != text.end() && is_letter(*at) && word.size() <= longest_word; ++at)
      word += static_cast<char>(*at | 0x20);
    if (word.size() == text.size() && (word == "true" || word == "false")) return true;
    if (!is_date_word(word)) return false;
  }
  return has_digit;
}

}  // namespace

std::string format_bytes(u64 bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  while (unit + 1 < units.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const u64 step = u64{1} << (10 * unit);
  if (bytes % step == 0) return fmt::format("{} {}", bytes / step, units[unit]);
  return fmt::format("{:.1f} {}", static_cast<double>(bytes) / static_cast<double>(step), units[unit]);
}

std::string format_duration(double ns) {
  constexpr std::array units = {"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && ns >= 999.5; ++unit) ns /= 1000;
  return fmt::format("{:.{}f} {}", ns, ns < 9.995 ? 2 : ns < 99.95 ? 1 : 0, units[unit]);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    const std::size_t length = next.is_control() ? 0 : next.length;
    if (length == 0) result += fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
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
      json += fmt::format(R"(\\x{:02X})", static_cast<unsigned char>(text[0]));
    } else if (next.is_control()) {
      json += fmt::format("\\u{:04x}", next.code);
    } else {
      if (next.code == '"' || next.code == '\\') json += '\\';
      json += text.substr(0, next.length);
    }
    text.remove_prefix(std::max<std::size_t>(1, next.length));
  }
  return json + '"';
}

std::string csv_text(std::string_view text) {
  std::string cell = (changes_in_spreadsheet(text) ? "'" : "") + printable(text);
  // Semicolons too, since some spreadsheets split at them.
  if (cell.find_first_of(",;\" ") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known) {
  if (known.empty()) return fmt::format("unknown {} {}; there are none", kind, excerpt(name));
  return fmt::format("unknown {} {}; known: {}", kind, excerpt(name), fmt::join(known, ", "));
}

void note(std::string_view message) {
  // On a terminal the line may hold a progress bar, which is drawn again afterwards.
  const std::string line = fmt::format("{}{}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", message);
  std::fputs(line.c_str(), stderr);
}

void warn(std::string_view message) { note(fmt::format("warning: {}", message)); }

}  // namespace tally
