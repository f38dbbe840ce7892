#pragma once

#include "datasets/table.hpp"

namespace tally::datasets {

// Warns where a table of samples was read by the rules, but its first rows suggest that its author meant
// something else.
void warn_of_doubts(const Table& table, bool column_was_named);

}  // namespace tally::datasets
