// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <unordered_map>
#include <vector>

#include "harness/api/problem.hpp"
#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {

using Data = BasicData<Setup, Input>;

// What `Data::labels` points to for a user's files: the portfolios' ids, and more.
struct Labels : std::vector<std::string> {
  std::unordered_map<std::string, std::string> spellings = {};  // of names with no price, where they differ
};

std::vector<BasicDataset<Data>> all_datasets();
std::vector<BasicCase<Data>> all_cases();

// Users' files.
std::vector<OptionSpec> file_options();
Data read_files(const std::string& holdings_path, const Params& params);
void write_files(std::ostream& out, const Data& data, const std::string& path);
void print_totals(std::ostream& out, const Data& data, const Result& result, const Params& params,
                  Format format);

}  // namespace tally::portfolio_value
