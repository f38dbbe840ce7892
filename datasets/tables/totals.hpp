// The rows at the end of a table that sum up those above them.
#pragma once

#include <functional>

#include "datasets/tables/table.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

inline constexpr u64 most_totals = 3;  // such as a total, a subtotal and an average

struct RowText {
  u64 line = 0;
  std::string_view text;
};

// A column of numbers.
struct Values {
  std::vector<std::vector<double>> parts;  // for each stretch
  std::vector<RowText> last_rows;          // those of its last few numbers are at the end
};

OptionSpec last_row_option();

// Such as "Total", "Account total" or "Average:".
bool is_total(std::string_view cell);

// Takes the totals off the end of `values`, and returns how many there were. Throws InputError for a row
// that may be one or not. In a table with names, only the name can be a label.
u64 drop_totals(Values& values, const Table& table, const Params& params);

}  // namespace tally::datasets
