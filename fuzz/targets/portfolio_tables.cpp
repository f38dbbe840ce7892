// A line of options, then a table of holdings, a form feed, and a table of prices.

#include "fuzz/solve.hpp"
#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const std::string options = take(input, '\n');
  const std::string holdings = scratch_file("holdings.csv", take(input, '\f'));
  solve("portfolio_value", holdings, options, {{"prices", scratch_file("prices.csv", input)}});
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
