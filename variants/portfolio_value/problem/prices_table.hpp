// Reads a user's table of prices, and keeps each name once.
#pragma once

#include "datasets/tables/string_index.hpp"
#include "datasets/tables/table.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"

namespace tally::portfolio_value {

class PricesTable {
 public:
  enum Column : std::size_t { name_column, price_column, change_column, currency_column };

  // Reads the table and reports on standard error. Throws InputError.
  PricesTable(datasets::Table& table, char decimal_mark);

  // Names must come from normalized_name().
  bool has(std::string_view name) const { return names_.find(name).has_value(); }
  bool is_utf8() const { return is_utf8_; }
  bool has_decimal_commas() const { return has_decimal_commas_; }

  // For holdings that are shares: turns the changes that are percentages into money.
  void convert_changes_to_money();
  // A missing change matters only if its name is held.
  bool lacks_changes() const;
  std::optional<u64> line_without_change(std::string_view name) const;

  u32 name_words() const { return name_words_; }  // the width of the longest name
  Setup as_setup(u32 name_words, Storage& storage) const;

 private:
  struct Row {
    u64 line;
    bool change_is_percent;
    Quote quote = {};  // a missing change is NaN
  };

  static void check_repeat(const datasets::Table& table, std::string_view name, const Row& row,
                           const Row& first);

  datasets::StringIndex names_;
  std::vector<Row> rows_;  // one per name
  u32 name_words_ = 1;
  bool is_utf8_ = true;
  bool has_decimal_commas_ = false;
};

}  // namespace tally::portfolio_value
