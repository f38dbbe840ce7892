// The advice that ends a run on a user's own file: which variant to use, depending on where the data is.
#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "harness/matrix/json.hpp"

namespace tally {

// `table_ns` is the time that it took to read a table, which no file feed can stream.
void print_advice(std::ostream& out, const Json& context, const std::vector<Json>& rows,
                  std::optional<double> table_ns);

}  // namespace tally
