// Matches the headings of a row against a column that a reader wants.
#pragma once

#include <string>

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

using Words = std::vector<std::string>;

struct WantedColumn {
  std::string contents;              // for messages, in the plural: "weights"
  std::string option = {};           // the flag that sets its heading, if there is one
  std::string given = {};            // the value of that flag
  std::vector<Words> synonyms = {};  // its default headings, in groups with one meaning; the best come first
  Words qualifiers = {};             // words that such a heading may add without changing its meaning
  std::string best_qualifier = {};   // breaks a tie
  bool numeric = false;
  bool optional = false;
};

// Indices into a row's fields.
struct Matches {
  std::vector<std::size_t> best;      // several are a tie
  std::vector<std::size_t> doubtful;  // these have a better synonym than `best`, but also an unknown word
};

Matches match_column(const WantedColumn& column, Rows::Fields headings);

// Whether a heading is `name` in any case, with or without a unit: "Price (EUR)", "Weight %".
bool heading_is(std::string_view heading, std::string_view name);

// Splits into case-folded runs of letters, digits and symbols: "Last Price", "last_price" and "lastPrice"
// give the same two.
Words words_of(std::string_view text);
bool has_word(std::string_view text, const Words& any_of);
inline bool is_among(const std::string& word, const Words& words) {
  return std::ranges::count(words, word) != 0;
}

bool has_percent_sign(std::string_view heading);
bool mentions_percent(std::string_view heading);  // with the sign or a word
bool mentions_currency(std::string_view heading);
bool is_currency(std::string_view cell);  // a code such as EUR, or a sign

}  // namespace tally::datasets
