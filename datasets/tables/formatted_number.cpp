#include "datasets/tables/formatted_number.hpp"

#include <array>
#include <span>
#include <string>

#include "datasets/formats/plain_number.hpp"
#include "datasets/formats/strings.hpp"

namespace tally::datasets {
namespace {

using namespace std::string_view_literals;

constexpr std::array minus_signs = {"-"sv, "\u2212"sv};
constexpr std::array currency_signs = {"$"sv, "€"sv, "£"sv, "¥"sv, "￥"sv, "₹"sv, "₩"sv,
                                       "₽"sv, "₪"sv, "₺"sv, "₫"sv, "₱"sv,  "₴"sv, "฿"sv};
constexpr std::array thousands_separators = {","sv,      "."sv,      " "sv,      "'"sv,
                                             "\u00A0"sv, "\u202F"sv, "\u2009"sv, "\u2019"sv};

// Removes one of `words` from either end of `text`, and returns it.
std::string_view take_either_end(std::string_view& text, std::span<const std::string_view> words) {
  for (const std::string_view word : words) {
    if (take_prefix(text, word) || take_suffix(text, word)) return word;
  }
  return {};
}

// Removes at most one sign and one unit from around the digits, in any order. Returns true for a minus.
bool take_signs(std::string_view& text, FormattedNumber& number) {
  int sign = 0;
  for (; !text.empty() && !(is_digit(text.front()) && is_digit(text.back())); text = trim(text)) {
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

// Moves the groups that follow the first digits from `text` to `digits`. A valid group has three digits.
// With commas, the Indian style is valid too: groups of two, and then a last one of three.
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

std::optional<double> parse_with_mark(char mark, std::string_view text) {
  thread_local std::string plain;  // saves an allocation per cell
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

FormattedNumber parse_formatted_number(std::string_view cell) {
  FormattedNumber number;
  const double sign = take_signs(cell, number) ? -1 : 1;
  if (const auto value = parse_with_mark('.', cell)) number.with_point = sign * *value;
  if (const auto value = parse_with_mark(',', cell)) number.with_comma = sign * *value;
  return number;
}

std::string_view currency_sign_in(std::string_view text) {
  const auto* const sign =
      std::ranges::find_if(currency_signs, [&](std::string_view one) { return contains(text, one); });
  return sign == currency_signs.end() ? "" : *sign;
}

}  // namespace tally::datasets
