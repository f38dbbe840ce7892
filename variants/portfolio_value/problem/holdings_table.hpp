// A user's table of holdings, grouped by portfolio.
#pragma once

#include "datasets/tables/number_column.hpp"
#include "variants/portfolio_value/problem/name_column.hpp"
#include "variants/portfolio_value/problem/prices_table.hpp"

namespace tally::portfolio_value {

class HoldingsTable {
 public:
  enum Column : std::size_t { name_column, weight_column, portfolio_column };

  // Reads and reports. Throws InputError.
  HoldingsTable(datasets::Table& table, const PricesTable& prices, const Params& params);

  bool holds_shares() const { return holds_shares_; }  // and not weights
  // The first that is held and passes the test, which all threads apply.
  std::optional<std::string_view> find_name(const std::function<bool(std::string_view)>& test) const;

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
    datasets::Distinct unpriced;   // the spellings of such names, where they are not plain
    u64 blank_id_line = 0;         // the first
    u64 no_quantity = 0;
    bool has_percentage = false;
  };

  void read_rows(datasets::Stretch& rows, datasets::NumberColumn& weights, bool has_ids,
                 const PricesTable& prices);
  void drop_last_position();
  void number_portfolios();

  std::vector<Part> parts_;  // for each stretch of the table
  std::vector<std::vector<double>> weights_;
  std::vector<std::string> ids_;
  bool holds_shares_ = true;
};

}  // namespace tally::portfolio_value
