// The words that mark a row as a total or another statistic.
#pragma once

#include <string>

#include "datasets/tables/rows.hpp"

namespace tally::datasets {

enum class TotalLabel : u8 { none, sum, mean };

// Such as "Total", "Account total" or "Average:".
bool is_total_label(std::string_view cell);
TotalLabel total_label_of(Rows::Fields cells);

// "stddev" for "Std. Dev.", and empty for a cell that is not just the name of a statistic.
std::string statistic_named(std::string_view cell);

}  // namespace tally::datasets
