// A user's table of holdings, grouped by portfolio.
#pragma once

#include "datasets/table.hpp"
#include "variants/portfolio_value/catalogue.hpp"
#include "variants/portfolio_value/name_column.hpp"

namespace tally::portfolio_value {

class HoldingsTable {
 public:
  enum Column : std::size_t { name_column, weight_column, portfolio_column };

  // Reads and reports. Throws InputError.
  HoldingsTable(datasets::Table table, char decimal_mark);

  u32 name_words() const;  // that the longest name needs
  // Sets the input and the labels of `data`, whose setup says how wide names are.
  void move_to(Data& data) &&;

 private:
  // Neighbouring rows of one portfolio.
  struct Run {
    u32 share;
    u32 rows;
  };
  // All rows of one portfolio in one stretch.
  struct Share {
    u64 rows = 0;
    u64 portfolio = 0;
  };
  struct Part {
    NameColumn names;
    std::vector<Run> runs;
    std::vector<Share> shares;
    std::vector<std::string> ids;  // of each share
  };

  void number_portfolios();

  std::vector<Part> parts_;  // for each stretch of the table
  std::vector<std::vector<double>> weights_;
  std::vector<std::string> ids_;
};

}  // namespace tally::portfolio_value
