#include "datasets/tables/column_match.hpp"

#include <array>
#include <optional>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/cells.hpp"
#include "datasets/tables/formatted_number.hpp"

namespace tally::datasets {
namespace {

const Words percent_words = words_of("percent percentage pct pchange prozent procent pourcent porcent");
const Words currency_codes = words_of(
    "usd eur gbp gbx jpy chf cad aud cny hkd inr sek nok dkk pln nzd sgd krw brl mxn zar czk huf ils thb twd "
    "euro us");
// A heading with one of these words is about something else, such as "Purchase Price".
const Words excluded_words = {"purchase", "cost", "paid",  "average", "avg", "target", "outstanding",
                              "volume",   "week", "month", "year",    "ytd", "cap"};

std::string_view without_unit(std::string_view heading) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Pair, 3> brackets = {{{"(", ")"}, {"[", "]"}, {"\uFF08", "\uFF09"}}};
  take_prefix(heading, "#");  // NumPy writes its header as a comment
  for (const auto& [open, close] : brackets) {
    if (heading.ends_with(close)) return trim(heading.substr(0, heading.rfind(open)));
  }
  const std::string_view sign = currency_sign_in(heading);
  if (!take_suffix(heading, "%") && !take_suffix(heading, sign)) take_prefix(heading, sign);
  return trim(heading);
}

// How well a heading matches. Ranks compare member by member, and the smallest wins.
struct Rank {
  bool percent = false;
  std::size_t group = 0;  // of synonyms, from 1; 0 for the given heading
  bool inexact = false;
  bool other_case = false;  // than the given heading, since a table may have both "MM" and "mm"
  bool adds_words = false;
  bool lacks_best_qualifier = false;
  std::size_t index_in_group = 0;
  bool doubtful = false;

  auto operator<=>(const Rank&) const = default;
};

std::optional<Rank> rank_of(const WantedColumn& column, std::string_view heading) {
  constexpr std::size_t max_bytes = 256;  // so that rows of prose cost little
  if (heading.empty() || heading.size() > max_bytes + 2 * column.given.size()) return std::nullopt;
  const bool percent = mentions_percent(heading);
  if (!column.given.empty() && heading_is(heading, column.given))
    return Rank{percent, 0, normalized(heading) != normalized(column.given),
                !heading.starts_with(column.given)};
  if (column.synonyms.empty() || (percent && !column.numeric) || has_word(heading, excluded_words))
    return std::nullopt;

  // Text in brackets can change what numbers mean: "Shares (millions)", "Price (Buy)".
  Words words = words_of(column.numeric ? heading : without_unit(heading));
  std::erase_if(words, [](const std::string& word) {
    return word == "in" || is_among(word, percent_words) || is_among(word, currency_codes);
  });
  // A synonym may be part of a word, as in "netchange" and "Tickers", but not "exchange".
  const auto is_in = [](const std::string& name, const std::string& word) {
    return contains(word, name) && !contains(word, "ex" + name);
  };
  for (std::size_t group = 0; group < column.synonyms.size(); ++group) {
    const Words& names = column.synonyms[group];
    const auto name = std::ranges::find_first_of(names, words, is_in);
    if (name == names.end()) continue;
    const bool known = std::ranges::all_of(words, [&](const std::string& word) {
      return is_among(word, names) || is_among(word, column.qualifiers);
    });
    return Rank{.percent = percent,
                .group = group + 1,
                .inexact = !equal_ignoring_case(heading, *name),
                .adds_words = words.size() > 1,
                .lacks_best_qualifier = !is_among(column.best_qualifier, words),
                .index_in_group = static_cast<std::size_t>(name - names.begin()),
                .doubtful = !known};
  }
  return std::nullopt;
}

}  // namespace

Matches match_column(const WantedColumn& column, Rows::Fields headings) {
  std::vector<std::optional<Rank>> ranks;
  std::optional<Rank> best;
  for (const std::string_view heading : headings) {
    const std::optional<Rank>& rank = ranks.emplace_back(rank_of(column, heading));
    if (rank && !rank->doubtful && (!best || *rank < *best)) best = rank;
  }
  Matches matches;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (!ranks[i]) continue;
    if (ranks[i] == best) matches.best.push_back(i);
    if (ranks[i]->doubtful && (!best || ranks[i]->group < best->group)) matches.doubtful.push_back(i);
  }
  return matches;
}

bool heading_is(std::string_view heading, std::string_view name) {
  const std::string wanted = normalized(name);
  return normalized(heading) == wanted || normalized(without_unit(heading)) == wanted;
}

Words words_of(std::string_view text) {
  const auto in_word = [](Character c) {
    return c.code < 0 || c.is_letter() || c.combines() || c.is_symbol() || (c.code >= '0' && c.code <= '9');
  };
  Words words;
  for (Character before{' '}; !text.empty(); text.remove_prefix(before.bytes)) {
    const Character c = first_character(text);
    const bool camel_case = before.code >= 'a' && before.code <= 'z' && c.code >= 'A' && c.code <= 'Z';
    if (in_word(c) && (!in_word(before) || camel_case)) words.emplace_back();
    if (in_word(c)) words.back() += text.substr(0, c.bytes);
    before = c;
  }
  for (std::string& word : words) word = folded(word);
  return words;
}

bool has_word(std::string_view text, const Words& any_of) {
  return std::ranges::any_of(words_of(text), [&](const std::string& word) { return is_among(word, any_of); });
}

// The % of "95% CI" or "within 5%" belongs to a number within the heading, and is not its unit.
bool has_percent_sign(std::string_view heading) {
  for (std::size_t at = 0; (at = heading.find('%', at)) != std::string_view::npos; ++at) {
    const std::string_view before = heading.substr(0, at);
    if (!is_number(before.substr(before.find_last_of(" ([") + 1))) return true;
  }
  return false;
}

bool mentions_percent(std::string_view heading) {
  // Data services join their words, as in "changepct" and "pChange".
  const auto has = [name = folded(heading)](std::string_view part) { return contains(name, part); };
  return has_percent_sign(heading) || std::ranges::any_of(percent_words, has);
}

bool mentions_currency(std::string_view heading) {
  return !currency_sign_in(heading).empty() || has_word(heading, currency_codes);
}

bool is_currency(std::string_view cell) {
  return (cell.size() == 3 && is_among(normalized(cell), currency_codes)) ||
         (!cell.empty() && currency_sign_in(cell) == cell);
}

}  // namespace tally::datasets
