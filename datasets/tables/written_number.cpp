#include "datasets/tables/written_number.hpp"

#include <array>
#include <cmath>
#include <span>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/numbers.hpp"

namespace tally::datasets {
namespace {

using Words = std::span<const std::string_view>;
using namespace std::string_view_literals;

constexpr std::array minus_signs = {"-"sv, "\u2212"sv};
constexpr std::array currency_signs = {"$"sv, "€"sv, "£"sv, "¥"sv, "￥"sv, "₹"sv, "₩"sv,
                                       "₽"sv, "₪"sv, "₺"sv, "₫"sv, "₱"sv,  "₴"sv, "฿"sv};
constexpr std::array thousands_separators = {","sv,      "."sv,      " "sv,      "'"sv,
                                             "\u00A0"sv, "\u202F"sv, "\u2009"sv, "\u2019"sv};

// Takes one of `words` off either end of `text`, and returns it.
std::string_view take_either_end(std::string_view& text, Words words) {
  for (const std::string_view word : words) {
    if (take_prefix(text, word) || take_suffix(text, word)) return word;
  }
  return {};
}

// Takes off what stands around the digits, in any order but one of each kind. True for a negative number.
bool take_signs(std::string_view& text, WrittenNumber& number) {
  int sign = 0;
  for (; !text.empty() && !(is_digit(text.front()) && is_digit(text.back())); text = trim_cell(text)) {
    if (sign == 0 && text.starts_with('(') && text.ends_with(')')) {
      text = text.substr(1, text.size() - 2);
      sign = -1;
    } else if (sign == 0 && !take_either_end(text, minus_signs).empty()) {
      sign = -1;
    } else if (sign == 0 && take_prefix(text, "+")) {
      sign = 1;
    } else if (number.percent || !number.currency.empty()) {
      break;
    } else {
      number.percent = take_suffix(text, "%") || take_prefix(text, "%");
      if (!number.percent) number.currency = take_either_end(text, currency_signs);
      if (!number.percent && number.currency.empty()) break;
    }
  }
  return sign < 0;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

// Moves the groups that follow the first digits from `text` to `digits`. They are threes, or with commas
// India's twos before a last three.
bool take_thousands(std::string_view& text, std::string& digits) {
  const auto separator =
      std::ranges::find_if(thousands_separators, [&](std::string_view s) { return text.starts_with(s); });
  if (separator == thousands_separators.end()) return true;
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return false;
  bool threes = true;
  bool twos = *separator == "," && digits.size() <= 2;
  std::size_t group = 0;
  while (take_prefix(text, *separator)) {
    twos = twos && (group == 0 || group == 2);
    const std::string_view next = take_digits(text);
    group = next.size();
    if (group < 2) return false;
    threes = threes && group == 3;
    digits += next;
  }
  return group == 3 && (threes || twos);
}

std::optional<double> read_with(char mark, std::string_view text, std::string& plain) {
  plain = take_digits(text);
  const std::size_t first_digits = plain.size();
  if (!text.starts_with(mark) && !take_thousands(text, plain)) return std::nullopt;
  const bool grouped = plain.size() != first_digits;
  if (text.starts_with(mark)) {
    text.remove_prefix(1);
    plain += '.';
    plain += take_digits(text);
  }
  if (!text.empty() && (grouped || ascii_upper(text.front()) != 'E')) return std::nullopt;
  return parse_number(plain += text);
}

}  // namespace

WrittenNumber read_written_number(std::string_view cell, std::string& scratch) {
  WrittenNumber number;
  const double sign = take_signs(cell, number) ? -1 : 1;
  if (const auto value = read_with('.', cell, scratch)) number.with_point = sign * *value;
  if (const auto value = read_with(',', cell, scratch)) number.with_comma = sign * *value;
  return number;
}

std::string_view currency_sign_in(std::string_view text) {
  const auto* const sign = std::ranges::find_if(
      currency_signs, [&](std::string_view one) { return text.find(one) != std::string_view::npos; });
  return sign == currency_signs.end() ? "" : *sign;
}

std::optional<double> read_nan_or_infinity(std::string_view cell) {
  take_suffix(cell, "%");
  const std::optional<double> value = parse_number(trim_cell(cell));
  return value && !std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace tally::datasets
