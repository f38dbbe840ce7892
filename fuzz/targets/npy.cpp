// A NumPy file: as numbers from a file and from a pipe, and as samples.

#include <algorithm>
#include <array>
#include <cmath>

#include "datasets/formats/raw_numbers.hpp"
#include "fuzz/samples.hpp"
#include "fuzz/trickle.hpp"

namespace tally::fuzz {
namespace {

// Returns nothing if the file is refused.
std::optional<std::vector<double>> numbers_in(const SharedReader& file) {
  std::vector<double> all;
  const bool whole = accepted([&] {
    const datasets::RawNumbers numbers = datasets::open_npy(file);
    std::array<double, 5> some{};
    for (u64 got = some.size(); got == some.size();) {
      got = numbers.read(all.size(), {some.data(), some.size()});
      all.insert(all.end(), some.begin(), some.begin() + got);
    }
    require(all.size() == numbers.header_count, "there are not as many numbers as the header says");
  });
  return whole ? std::optional(all) : std::nullopt;
}

void check(std::string_view input) {
  const auto stored = numbers_in(open_file(scratch_file("samples.npy", input)));
  const auto piped = numbers_in(std::make_shared<Trickle>(input, 1 + input.size() % 7));
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  require(stored ? piped && std::ranges::equal(*stored, *piped, same) : !piped,
          "a pipe and a file give different numbers");
  const auto samples = read_samples("samples.npy", input, input.size() % 2 == 0 ? "range=auto" : "");
  require(!stored || (samples && samples->size() == stored->size()), "a number is missing from the samples");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
