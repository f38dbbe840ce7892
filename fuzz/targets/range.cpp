// A line with the value of --range, and then raw samples.

#include <cmath>
#include <cstring>

#include "fuzz/samples.hpp"
#include "fuzz/target.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const std::string range = take(input, '\n');
  const auto samples = read_samples("samples.f32", input, "format=f32;range=" + range);
  if (!samples) return;
  require(samples->size() * sizeof(float) == input.size(), "a sample is lost");
  for (std::size_t i = 0; i < samples->size() && range == "auto"; ++i) {
    float value = 0;
    std::memcpy(&value, &input[i * sizeof(float)], sizeof(float));
    const bool on_grid = (*samples)[i] >= 0 && (*samples)[i] <= bins - 1;
    require(on_grid == std::isfinite(value), "auto does not take just the finite samples");
  }
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
