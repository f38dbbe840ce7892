// Which of a row's headings names a column that a reader wants.
#pragma once

#include <string>
#include <vector>

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

using Words = std::vector<std::string>;

struct WantedColumn {
  std::string holds;              // for messages, in the plural: "weights"
  std::string option = {};        // the flag that names its heading, if there is one
  std::string given = {};         // by that flag
  std::vector<Words> usual = {};  // its other headings, in groups that mean one thing; the best first
  Words harmless = {};            // what one of those may add
  std::string telling = {};       // the one of those that beats the others
  bool numeric = false;
  bool optional = false;
};

struct Candidates {
  std::vector<std::size_t> best;      // several are a tie
  std::vector<std::size_t> doubtful;  // they add an unknown word to a usual heading that would be better
};

Candidates candidates_for(const WantedColumn& column, Rows::Fields fields);

// Whether a heading is `name` in any case, with or without a unit: "Price (EUR)", "Weight %".
bool is_headed(std::string_view heading, std::string_view name);

// In lower case: "Last Price", "last_price" and "lastPrice" have the same two.
Words words_of(std::string_view text);

bool has_word(std::string_view text, const Words& any_of);

bool has_percent_sign(std::string_view heading);
bool says_percent(std::string_view heading);  // by that sign or in a word
bool names_currency(std::string_view heading);

}  // namespace tally::datasets
