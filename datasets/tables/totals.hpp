// Detects the rows of a table that hold its totals, its mean or other statistics.
#pragma once

#include <deque>
#include <span>

#include "datasets/tables/table.hpp"

namespace tally::datasets {

inline constexpr u64 max_footer_rows = 16;

struct ValueRow {
  u64 position;  // among the values
  double value;
  u64 line;
  std::string_view text;
};

// A column of numbers.
struct Values {
  std::vector<std::vector<double>> parts;  // one per chunk
  std::deque<ValueRow> last_rows;          // up to max_footer_rows
  char mark = 0;                           // the decimal mark, if it mattered

  auto all() const { return parts | std::views::join; }
  u64 size() const { return last_rows.empty() ? 0 : last_rows.back().position + 1; }
};

// Removes the rows with a total in the first of these columns from all of them, and returns how many there
// were. In a table with known names they are all at the end. Throws InputError for a row that may be a total,
// unless --last-row settles it.
u64 drop_totals(std::span<Values> columns, const Table& table, const Params& params);

}  // namespace tally::datasets
