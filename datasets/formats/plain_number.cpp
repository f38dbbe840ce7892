#include "datasets/formats/plain_number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

#include "datasets/formats/swar.hpp"

namespace tally::datasets {
namespace {

constexpr double not_plain = std::numeric_limits<double>::quiet_NaN();
constexpr u64 max_digits = 19;  // that always fit a u64
constexpr u64 max_bytes = 3 * sizeof(u64);

constexpr std::array powers_of_ten = [] {
  std::array<u64, max_digits + 1> powers = {1};
  for (u64 k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
  return powers;
}();

// 10^-k is `bits` * 2^-`shift`, with `bits` rounded down.
struct Reciprocal {
  u64 bits;
  u64 shift;
};
constexpr std::array reciprocals = [] {
  std::array<Reciprocal, max_bytes> all{};
  for (u64 k = 0, fives = 1; k < all.size(); ++k, fives *= 5) {
    const u64 width = 63 + std::bit_width(fives - 1);
    all[k] = {static_cast<u64>((__uint128_t{1} << width) / fives), width + k};
  }
  return all;
}();

// Returns digits / 10^decimals correctly rounded, or nothing if 64 bits cannot decide the rounding. The
// quotient lies between `low` and `low + 2`, so if those round to the same double then it does too.
std::optional<double> divide_by_power_of_ten(u64 digits, u64 decimals) {
  if (digits == 0) return 0;
  const int zeros = std::countl_zero(digits);
  const auto [bits, shift] = reciprocals[decimals];
  const auto low = static_cast<i64>(__uint128_t{digits << zeros} * bits >> 66);
  if (static_cast<double>(low) != static_cast<double>(low + 2)) return std::nullopt;
  return static_cast<double>(low) * std::bit_cast<double>((1023 + 66 - shift - zeros) << 52);
}

// Turns the last `count` bytes of a word from ASCII into digit values, and zeroes the bytes before them.
u64 last_digits(u64 word, u64 count) { return (word ^ in_each_byte('0')) & ~first_bytes[8 - count]; }
u64 non_digits(u64 digits) { return bytes_below(digits, 10) ^ top_bits; }

// Combines neighbouring digits into numbers of two, four and then eight digits.
u64 value_of(u64 digits) {
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<u32>(digits * 10'000 + (digits >> 32));
}

// Parses up to 24 bytes whose minus sign and decimal mark lie in the first eight. That covers most cells of a
// large table, and is several times as fast as from_chars.
std::optional<double> parse_with_swar(std::string_view text, u64 first_word, char mark) {
  const u64 minus = static_cast<char>(first_word) == '-' ? 1 : 0;
  if (text.size() == minus || text.size() > max_bytes) return std::nullopt;
  const u64 head_bytes = std::min(text.size(), sizeof(u64));
  const u64 tail_bytes = text.size() - head_bytes;
  u64 head = last_digits(first_word << 8 * (8 - head_bytes), head_bytes - minus);
  u64 decimals = 0;
  if (const u64 others = non_digits(head); others != 0) {
    const u64 place = std::countr_zero(others) / 8;
    const bool is_mark = mark != 0 && static_cast<char>(head >> 8 * place ^ '0') == mark;
    if (!is_mark || (others & (others - 1)) != 0 || text.size() == minus + 1) return std::nullopt;
    head = (head & ~first_bytes[place + 1]) | (head & first_bytes[place]) << 8;
    decimals = 7 - place + tail_bytes;
  }
  u64 digits = value_of(head);
  if (tail_bytes != 0) {
    const u64 last_bytes = std::min(tail_bytes, sizeof(u64));
    const char* const last_word = text.data() + text.size() - sizeof(u64);
    const u64 last = last_digits(load_word(last_word), last_bytes);
    const u64 middle = last_digits(load_word(last_word - last_bytes), tail_bytes - last_bytes);
    if ((non_digits(middle) | non_digits(last)) != 0 || digits >= powers_of_ten[max_digits - tail_bytes])
      return std::nullopt;
    digits = digits * powers_of_ten[tail_bytes] + value_of(middle) * powers_of_ten[8] + value_of(last);
  }
  const std::optional<double> value = divide_by_power_of_ten(digits, decimals);
  if (!value) return std::nullopt;
  return std::bit_cast<double>(std::bit_cast<u64>(*value) | minus << 63);
}

[[gnu::noinline]] double parse_with_from_chars(std::string_view text, char mark) {
  if (mark != '.' && text.find('.') != std::string_view::npos) return not_plain;
  if (mark != ',') return parse_number(text).value_or(not_plain);
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point).value_or(not_plain);
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  // from_chars does not say which way it was out of range; strtod gives zero or infinity.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

double parse_plain_number(std::string_view text, u64 first_word, char mark) {
  const std::optional<double> value = parse_with_swar(text, first_word, mark);
  return value ? *value : parse_with_from_chars(text, mark);
}

}  // namespace tally::datasets
