// A user's table of prices, with each name once.
#pragma once

#include "datasets/tables/distinct.hpp"
#include "datasets/tables/table.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"

namespace tally::portfolio_value {

class PricesTable {
 public:
  enum Column : std::size_t { name_column, price_column, change_column, currency_column };

  // Reads and reports. Throws InputError.
  PricesTable(datasets::Table& table, char decimal_mark);

  // Names are as `name_of` gives them.
  bool has(std::string_view name) const { return names_.find(name).has_value(); }
  bool is_utf8() const { return is_utf8_; }

  // For holdings that are shares: turns the changes that are percentages into money.
  void count_in_money();
  // A change that is no number matters only if its name is held.
  bool lacks_changes() const;
  std::optional<u64> line_without_change(std::string_view name) const;

  u32 name_words() const { return name_words_; }  // that the longest name needs
  Setup as_setup(u32 name_words, Storage& storage) const;

 private:
  struct Row {
    u64 line;
    bool in_percent;   // its change
    Quote quote = {};  // with NaN for no change
  };

  datasets::Distinct names_;
  std::vector<Row> rows_;  // for each of those
  u32 name_words_ = 1;
  bool is_utf8_ = true;
};

}  // namespace tally::portfolio_value
