// The arrays behind a table's view. A champion's own are private to it, so these are built again.
#pragma once

#include "library/engine.hpp"
#include "library/include/tallybench/tallybench.h"
#include "variants/portfolio_value/contract.hpp"

namespace tally::library {

struct LookupTable {
  Memory pilots;
  Memory slots;
  tallybench_table_view view;
};

// Ready for any stream when it returns.
LookupTable build_lookup_table(const portfolio_value::Setup& setup, Engine& engine);

}  // namespace tally::library
