// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <iosfwd>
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
void write_samples(std::ostream& out, const Data& data, const std::string& path);
void print_bins(std::ostream& out, const Data& data, const Result& result, const Params& params,
                Format format);

}  // namespace tally::linear_binning
