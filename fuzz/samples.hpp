// A file of samples through linear_binning.
#pragma once

#include "fuzz/solve.hpp"
#include "fuzz/target.hpp"
#include "variants/linear_binning/contract.hpp"

namespace tally::fuzz {

// Few, since the answer is printed for every input.
inline constexpr i64 bins = 5;

inline std::optional<std::vector<float>> read_samples(const std::string& file_name, std::string_view bytes,
                                                      std::string_view options) {
  const auto data = solve("linear_binning", scratch_file(file_name, bytes), options, {{"bins", bins}});
  if (!data) return std::nullopt;
  const Span<const float> samples = data->input.as<linear_binning::Input>().samples;
  return std::vector<float>(samples.begin(), samples.end());
}

}  // namespace tally::fuzz
