// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/linear_binning/contract.hpp"

namespace tally::linear_binning {

using Data = BasicData<Setup, Input>;

inline Setup setup_from(const Params& params) { return {static_cast<u32>(number_param(params, "bins"))}; }

std::vector<BasicDataset<Data>> all_datasets();
std::vector<BasicCase<Data>> all_cases();

std::vector<OptionSpec> file_options();
Data read_samples(const std::string& path, const Params& params);

}  // namespace tally::linear_binning
