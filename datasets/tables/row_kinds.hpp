// Tells headers, units and comments from data, by how a row differs from the rows below it.
#pragma once

#include "datasets/tables/cells.hpp"
#include "datasets/tables/rows.hpp"

namespace tally::datasets {

inline bool has_number(const Rows& row) { return std::ranges::any_of(row.fields(), is_number); }
inline bool has_only_labels(const Rows& row) { return std::ranges::all_of(row.used_fields(), is_label); }
// Such as 0, 1, 2.
bool counts_from(u64 next, const auto& cells) {
  return !cells.empty() &&
         std::ranges::all_of(cells, [&](auto& cell) { return cell == std::to_string(next++); });
}
// Separated rows may be padded. In aligned columns, a line of prose splits into any number of fields.
inline bool has_width(const Rows& row, std::size_t width) {
  return row.width() == width || (row.width() > width && !is_aligned(row.separator()));
}
inline bool starts_with_hash(const Rows& row) {
  return row.text().starts_with('#') && !is_spreadsheet_error(row.fields()[0]);
}
bool is_comment(const Rows& row);
bool is_unit_row(const Rows& row);  // for a row just under a header

// How many cells of each kind a column has. Missing values are not counted.
struct CellCounts {
  u64 numbers = 0;
  u64 wholes = 0;  // among the numbers
  u64 years = 0;   // likewise
  u64 percentages = 0;
  u64 dates = 0;
  u64 texts = 0;
  u64 measurements = 0;  // such as "1.5 kg"
};
std::vector<CellCounts> count_cells(Rows rows, std::size_t width, u64 lines);

// Counts a row's cells, except missing values, by how each compares with the column below it.
struct RowProfile {
  u64 matches = 0;     // a number above numbers, or a date above dates
  u64 above_text = 0;  // these tell nothing
  // The mismatches, which all lie above numbers or dates.
  u64 labels = 0;
  u64 years = 0;   // above numbers that are mostly not years
  u64 others = 0;  // such as 2020Q1, or a mistyped number
  bool years_in_sequence = false;

  explicit RowProfile(const Rows& row, u64 lines_below = 32);

  u64 mismatches() const { return labels + years + others; }
  // A single mismatch could be a typo in a row of data, unless it is a label.
  bool is_header() const {
    return mismatches() > 2 * matches && (labels != 0 || others > 1 || years_in_sequence);
  }
};

}  // namespace tally::datasets
