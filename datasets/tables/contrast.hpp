// Telling headings, units and comments from data, by how a row differs from those below it.
#pragma once

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

bool is_comment(const Rows& row);
bool is_year(std::string_view cell);
bool is_date(std::string_view cell);  // or a time, written in digits

// Counts of the current row's cells that are no gaps, by what lies below each.
struct Contrast {
  u64 alike = 0;  // a number above numbers, or a date above dates
  u64 texts = 0;  // above text
  // The rest lie above numbers or dates.
  u64 words = 0;
  u64 years = 0;   // above numbers that are mostly not
  u64 others = 0;  // such as 2020Q1, or a mistyped number
  bool years_follow_on = false;

  explicit Contrast(const Rows& row, u64 lines_below = 32);

  u64 unlike() const { return words + years + others; }
  // Whether the row is surely a header. One odd cell may be a slip, unless it is words.
  bool heads() const { return unlike() > 2 * alike && (words != 0 || others > 1 || years_follow_on); }
};

// Whether the current row, under a header, gives its columns' units.
bool is_units(const Rows& row);

}  // namespace tally::datasets
