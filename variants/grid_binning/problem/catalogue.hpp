// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <iosfwd>
#include <vector>

#include "datasets/generators/generate.hpp"
#include "harness/api/problem.hpp"
#include "variants/grid_binning/contract.hpp"

namespace tally::grid_binning {

using Data = BasicData<Setup, Input>;

// Weighted points with one array for each column. `number(i, column)` gives coordinates, and then the weight
// as column `most_dims`.
template <class Number>
Data generated_points(const Setup& setup, u64 count, const Number& number) {
  Data data{setup, {.points = count, .weighted = true}, {}};
  for (u32 column = 0; column <= most_dims; ++column) {
    if (column >= setup.dims && column < most_dims) continue;
    const auto of_point = [&](u64 i) { return number(i, column); };
    if (setup.bits == 32) {
      data.input.floats[column] = datasets::generate<float>(data.storage, count, of_point);
    } else {
      data.input.doubles[column] = datasets::generate<double>(data.storage, count, of_point);
    }
  }
  return data;
}

std::vector<BasicDataset<Data>> all_datasets();
std::vector<BasicCase<Data>> all_cases();

std::vector<OptionSpec> file_options();
Data read_points(const std::string& path, const Params& params);
void write_points(std::ostream& out, const Data& data, const std::string& path);
void print_grid(std::ostream& out, const Data& data, const Result& result, const Params& params,
                Format format);

}  // namespace tally::grid_binning
