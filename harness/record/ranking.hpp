#pragma once

#include <iosfwd>
#include <vector>

#include "harness/matrix/json.hpp"

namespace tally {

// Prints one problem's ranked tables, and then what was not measured and why.
void print_ranking(std::ostream& out, const Json& context, const std::vector<Json>& rows);

// Prints the fastest variants and the champions on the problem's main input, and every failure.
void print_short_ranking(std::ostream& out, const Json& context, const std::vector<Json>& rows);
// Prints how many cells of all problems were not ranked. Those that needed a GPU get their own line, with the
// cause.
void print_omissions(std::ostream& out, const Json& context, const std::vector<Json>& rows);

}  // namespace tally
