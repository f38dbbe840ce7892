#pragma once

#include <iosfwd>
#include <vector>

#include "harness/record/json.hpp"

namespace tally {

// One problem's run for a terminal: ranked tables, then what was not measured and why.
void print_ranking(std::ostream& out, const Json& context, const std::vector<Json>& rows);

}  // namespace tally
