#include "datasets/tables/headings.hpp"

#include <array>
#include <cctype>
#include <optional>
#include <tuple>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/written_number.hpp"

namespace tally::datasets {
namespace {

const Words percent_words = {"percent", "percentage", "pct"};
const Words currency_codes = {"usd", "eur", "gbp", "jpy", "chf", "cad", "aud", "cny", "hkd", "inr",  "sek",
                              "nok", "dkk", "pln", "nzd", "sgd", "krw", "brl", "mxn", "zar", "euro", "us"};
// With one of these, a heading is surely about something else.
const Words other_things = {"purchase", "cost", "paid",  "average", "avg", "target", "outstanding",
                            "volume",   "week", "month", "year",    "ytd", "cap"};

bool holds(const Words& words, const std::string& word) { return std::ranges::count(words, word) != 0; }

std::string_view without_unit(std::string_view heading) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Pair, 3> brackets = {{{"(", ")"}, {"[", "]"}, {"\uFF08", "\uFF09"}}};
  take_prefix(heading, "#");  // NumPy writes its header as a comment
  for (const auto& [open, close] : brackets) {
    if (heading.ends_with(close)) return trim_cell(heading.substr(0, heading.rfind(open)));
  }
  const std::string_view sign = currency_sign_in(heading);
  if (!take_suffix(heading, "%") && !take_suffix(heading, sign)) take_prefix(heading, sign);
  return trim_cell(heading);
}

struct Match {
  bool percent = false;
  std::size_t group = 0;  // of the usual headings, from 1; 0 for the given one
  bool inexact = false;
  bool other_case = false;  // than the given one: "MM" and "mm" may both be there
  bool adds_words = false;
  bool lacks_telling_word = false;
  std::size_t place_in_group = 0;
  bool doubtful = false;

  auto operator<=>(const Match&) const = default;  // the least is the best
};

std::optional<Match> match(const WantedColumn& column, std::string_view heading) {
  constexpr std::size_t longest = 256;  // so that rows of prose cost little
  if (heading.empty() || heading.size() > longest + 2 * column.given.size()) return std::nullopt;
  const bool percent = says_percent(heading);
  if (!column.given.empty() && is_headed(heading, column.given))
    return Match{percent, 0, comparable(heading) != comparable(column.given),
                 !heading.starts_with(column.given)};
  if (column.usual.empty() || (percent && !column.numeric) || has_word(heading, other_things))
    return std::nullopt;

  // Brackets can change what numbers mean: "Shares (millions)", "Price (Buy)".
  Words words = words_of(column.numeric ? heading : without_unit(heading));
  std::erase_if(words, [](const std::string& word) {
    return word == "in" || holds(percent_words, word) || holds(currency_codes, word);
  });
  // Also within a word, as in "netchange" and "Tickers", but an exchange is no change.
  const auto is_in = [](const std::string& name, const std::string& word) {
    return word.find(name) != std::string::npos && word.find("ex" + name) == std::string::npos;
  };
  for (std::size_t group = 0; group < column.usual.size(); ++group) {
    const Words& names = column.usual[group];
    const auto name = std::ranges::find_first_of(names, words, is_in);
    if (name == names.end()) continue;
    const bool known = std::ranges::all_of(
        words, [&](const std::string& word) { return holds(names, word) || holds(column.harmless, word); });
    return Match{.percent = percent,
                 .group = group + 1,
                 .inexact = !equal_in_any_case(heading, *name),
                 .adds_words = words.size() > 1,
                 .lacks_telling_word = !holds(words, column.telling),
                 .place_in_group = static_cast<std::size_t>(name - names.begin()),
                 .doubtful = !known};
  }
  return std::nullopt;
}

}  // namespace

Candidates candidates_for(const WantedColumn& column, Rows::Fields fields) {
  std::vector<std::optional<Match>> matches;
  std::optional<Match> best;
  for (const std::string_view field : fields) {
    const std::optional<Match>& next = matches.emplace_back(match(column, field));
    if (next && !next->doubtful && (!best || *next < *best)) best = next;
  }
  Candidates candidates;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!matches[i]) continue;
    if (matches[i] == best) candidates.best.push_back(i);
    if (matches[i]->doubtful && (!best || matches[i]->group < best->group)) candidates.doubtful.push_back(i);
  }
  return candidates;
}

bool is_headed(std::string_view heading, std::string_view name) {
  const std::string wanted = comparable(name);
  return comparable(heading) == wanted || comparable(without_unit(heading)) == wanted;
}

Words words_of(std::string_view text) {
  Words words;
  for (unsigned char before = ' '; !text.empty();) {
    const std::string_view sign = currency_sign_in(text.substr(0, 3));
    const bool parts = take_prefix(text, "\u00A0") || take_prefix(text, "\uFF08") ||
                       take_prefix(text, "\uFF09") || (!sign.empty() && take_prefix(text, sign));
    const unsigned char c = parts ? ' ' : text.front();
    if (!parts) text.remove_prefix(1);
    const auto in_word = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; };
    if (in_word(c) && (!in_word(before) || (std::islower(before) != 0 && std::isupper(c) != 0)))
      words.emplace_back();
    if (in_word(c)) words.back() += static_cast<char>(c);
    before = c;
  }
  for (std::string& word : words) word = comparable(word);
  return words;
}

bool has_word(std::string_view text, const Words& any_of) {
  return std::ranges::any_of(words_of(text), [&](const std::string& word) { return holds(any_of, word); });
}

// The % of "95% CI" or "within 5%" belongs to a number within the heading, and is no unit.
bool has_percent_sign(std::string_view heading) {
  for (std::size_t at = 0; (at = heading.find('%', at)) != std::string_view::npos; ++at) {
    const std::string_view before = heading.substr(0, at);
    if (!is_number(before.substr(before.find_last_of(" ([") + 1))) return true;
  }
  return false;
}

bool says_percent(std::string_view heading) {
  return has_percent_sign(heading) || has_word(heading, percent_words);
}

bool names_currency(std::string_view heading) {
  return !currency_sign_in(heading).empty() || has_word(heading, currency_codes);
}

}  // namespace tally::datasets
