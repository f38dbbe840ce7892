// Reads a user's table of holdings, grouped by portfolio.
#pragma once

#include "datasets/tables/number_column.hpp"
#include "variants/portfolio_value/problem/name_column.hpp"
#include "variants/portfolio_value/problem/prices_table.hpp"

namespace tally::portfolio_value {

class HoldingsTable {
 public:
  enum Column : std::size_t { name_column, weight_column, portfolio_column };

  // Reads the table and reports on standard error. Throws InputError.
  HoldingsTable(datasets::Table& table, const PricesTable& prices, const Params& params);

  bool holds_shares() const { return holds_shares_; }  // as opposed to weights
  // Finds the first held name that passes the test, which must be thread-safe.
  std::optional<std::string_view> find_name(const std::function<bool(std::string_view)>& test) const;

  u32 name_words() const { return name_words_; }  // the width of the longest name
  // Sets the input and the labels of `data`, whose setup says how wide names are.
  void move_to(Data& data) &&;

 private:
  // Consecutive rows of one portfolio.
  struct Run {
    u32 group;
    u32 rows;
  };
  // All rows of one portfolio in one chunk.
  struct Group {
    u64 rows = 0;
    u64 portfolio = 0;
  };
  // The output of one chunk.
  struct Part {
    NameColumn names;
    std::vector<Run> runs;
    std::vector<Group> groups;
    std::vector<std::string> ids;    // one per group
    datasets::StringIndex unpriced;  // how unpriced names were written, where that is not plain upper case
    u64 blank_id_line = 0;           // the first line with a blank portfolio
    u64 no_quantity = 0;
    bool has_percentage = false;
  };

  void read_rows(datasets::Chunk& chunk, datasets::NumberColumn& weights, bool has_ids,
                 const PricesTable& prices);
  void drop_last_position();
  void number_portfolios();

  std::vector<Part> parts_;
  std::vector<std::vector<double>> weights_;
  std::vector<std::string> ids_;
  u32 name_words_ = 1;
  bool holds_shares_ = true;
};

}  // namespace tally::portfolio_value
