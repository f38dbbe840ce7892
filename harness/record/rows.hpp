// The rows of a results file. A row has the keys that describe its cell, followed by those of its outcome.
#pragma once

#include <string>

#include "harness/matrix/cell.hpp"
#include "harness/matrix/json.hpp"
#include "harness/measure/measure.hpp"

namespace tally {

Json to_json(const Params& params);

Json round_outcome(const Measurement& taken, const PreparedInput& prepared);
// Of a whole cell, from the outcomes of its rounds.
Json measured_outcome(const std::vector<Json>& rounds, double event_tick_ns);
Json unmeasured_outcome(const std::string& status, const std::string& reason);
Json make_row(const Cell& cell, const Json& outcome);

// These take a row or an outcome.
// Indented lines, if a Python variant raised an exception.
std::string traceback_of(const Json& row);

bool is_measured(const Json& row);  // ok or inaccurate
bool is_failure(const Json& row);   // wrong, crashed or timeout

}  // namespace tally
