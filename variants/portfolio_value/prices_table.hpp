// A user's table of prices, with each name once.
#pragma once

#include "datasets/table.hpp"
#include "variants/portfolio_value/catalogue.hpp"

namespace tally::portfolio_value {

class PricesTable {
 public:
  enum Column : std::size_t { name_column, price_column, change_column };

  // Reads and reports. Throws InputError.
  PricesTable(datasets::Table table, char decimal_mark);

  u32 name_words() const { return name_words_; }  // that the longest name needs
  Setup as_setup(u32 name_words, Storage& storage) const;

 private:
  std::vector<std::string> names_;
  std::vector<Quote> quotes_;
  u32 name_words_ = 1;
};

}  // namespace tally::portfolio_value
