// Detects the rows of a table that hold its totals, its mean or other statistics.
#pragma once

#include "datasets/tables/table.hpp"

namespace tally::datasets {

inline constexpr u64 max_total_rows = 15;  // in a footer

struct RowText {
  u64 line = 0;
  std::string_view text;
};

// A column of numbers.
struct Values {
  std::vector<std::vector<double>> parts;             // one per chunk
  std::vector<std::pair<RowText, double>> last_rows;  // the last few numbers and their rows

  u64 size() const;
};

// Removes the totals from `values.parts`, and returns how many there were. In a table with known names they
// are all at the end. Throws InputError for a row that may or may not be a total, unless --last-row settles
// it.
u64 drop_totals(Values& values, const Table& table, const Params& params);

}  // namespace tally::datasets
