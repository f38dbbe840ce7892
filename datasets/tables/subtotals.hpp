// Finds the totals anywhere in a table of samples, such as those of a pivot table.
#pragma once

#include "datasets/tables/totals.hpp"

namespace tally::datasets {

struct Subtotals {
  std::vector<u64> positions;  // among the values, in order
  bool certain = false;        // they add up, and no footer follows them
};

// The table must have one value per row of data. The search is serial, so it goes past the first rows only if
// those have subtotals, or with `label_near_end`.
Subtotals find_subtotals(const Values& values, const Table& table, bool label_near_end);

}  // namespace tally::datasets
