// Reads a row's label, such as "Total" or "Grand Max", as the statistic that it names.
#pragma once

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

// `any` is for a label such as "All", which does not say how it summarizes.
enum class Statistic : u8 { sum, mean, any, count, min, max, other, none };

struct SummaryLabel {
  bool firm = false;   // "Total" and "Grand Max" claim to be summaries, but "Max" may be a name
  bool alone = false;  // it has no word but the statistic, and perhaps "Grand"
  Statistic statistic = Statistic::none;
  std::string name = {};  // its words, joined
};

// Judges by the first and the last word of each cell.
SummaryLabel label_of(Rows::Fields cells);

inline bool is_summary_label(std::string_view cell) { return label_of({&cell, 1}).firm; }

}  // namespace tally::datasets
