// The words that mark a row as a total or another statistic.
#pragma once

#include <string>

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

enum class TotalLabel : u8 { none, sum, mean };

// Such as "Total", "Account total" or "Average:".
bool is_total_label(std::string_view cell);
TotalLabel total_label_of(Rows::Fields cells);
// Whether the row's label says "average" in a later column, as in "7,3.5,average".
bool may_be_rating(TotalLabel label, const Rows& row);

// "stddev" for "Std. Dev.", and empty for a cell that is not just the name of a statistic.
std::string statistic_named(std::string_view cell);

}  // namespace tally::datasets
