// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {

using Data = BasicData<Setup, Input>;

std::vector<BasicDataset<Data>> all_datasets();
std::vector<BasicCase<Data>> all_cases();

// Users' files.
std::vector<OptionSpec> file_options();
Data read_files(const std::string& holdings_path, const Params& params);
void write_files(std::ostream& out, const Data& data, const std::string& path);
void print_totals(std::ostream& out, const Data& data, const Result& result, const Params& params,
                  Format format);

}  // namespace tally::portfolio_value
