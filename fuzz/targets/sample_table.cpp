// A line of options, and then a table of samples.

#include "fuzz/samples.hpp"
#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const std::string options = take(input, '\n');
  const auto samples = read_samples("samples.csv", input, options);
  require(!samples || samples->size() <= input.size(), "there are more samples than bytes");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
