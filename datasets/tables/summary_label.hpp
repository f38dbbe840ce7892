// The words that mark a row as a summary of other rows, such as their total.
#pragma once

#include <optional>
#include <string>

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

// `any` is for a label such as "All", which does not say how it summarizes. `other` cannot be checked.
enum class Statistic : u8 { sum, mean, any, count, min, max, spread, other };

struct SummaryLabel {
  // "Total" always claims to be a summary, and "Count" does in a last row. "Max" or "Word count" may be a
  // name.
  enum Claim : u8 { weak, if_last, firm };

  Statistic statistic;
  Claim claim;
  bool alone;        // the cell has no other word
  std::string name;  // its words, joined
};

// Judges by the first and the last word of each cell.
std::optional<SummaryLabel> summary_label_of(Rows::Fields cells);

}  // namespace tally::datasets
