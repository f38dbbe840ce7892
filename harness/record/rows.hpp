// A cell as a row of a results file. A row is the cell's keys and then an outcome's.
#pragma once

#include <string>

#include "harness/matrix/cell.hpp"
#include "harness/measure/measure.hpp"
#include "harness/record/json.hpp"

namespace tally {

Json to_json(const Params& params);

Json measured_outcome(const Measurement& taken, const Source& source);
Json unmeasured_outcome(const std::string& status, const std::string& reason);
Json make_row(const Cell& cell, const Json& outcome);

// Of a row or an outcome.
bool is_measured(const Json& row);  // ok or inaccurate
bool is_failure(const Json& row);   // wrong, crashed or timeout

}  // namespace tally
