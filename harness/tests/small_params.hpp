#pragma once

#include "harness/matrix/values.hpp"

namespace tally {

// The standard params, but with a grid that is quick to clear and compare.
inline Params small_params(const Problem& problem) {
  Params params = standard_params(problem);
  if (params.contains("side")) params["side"] = 12;
  return params;
}

}  // namespace tally
