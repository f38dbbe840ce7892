// A line of options, and then a table or a NumPy array of points.

#include "fuzz/solve.hpp"
#include "fuzz/target.hpp"
#include "variants/grid_binning/contract.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  std::string options = take(input, '\n');
  if (options.find("out") != std::string::npos) return;  // it would write a file
  std::ranges::replace(options, '|', '\n');              // between the values of a flag that repeats
  const auto data = solve("grid_binning", scratch_file("points.csv", input), options, {{"bins", "3"}});
  require(!data || data->input.as<grid_binning::Input>().points <= input.size(),
          "there are more points than bytes");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
