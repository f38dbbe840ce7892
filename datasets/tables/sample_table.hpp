// Reads columns of samples from a user's table. docs/tables.md has the rules.
#pragma once

#include <vector>

#include "datasets/formats/files.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

std::vector<OptionSpec> sample_table_options();

// A missing sample is NaN. Reports on standard error what it used, and throws InputError for bad input.
std::vector<double> read_sample_table(SharedReader reader, const Params& params);

struct SampleColumn {
  std::string given;  // its heading or its number; empty for the table's only column of numbers
  std::string contents = "samples";
  std::string option = "--column";
};
// The same for several columns, row by row. The first decides which rows are totals.
std::vector<std::vector<double>> read_sample_columns(SharedReader reader, const Params& params,
                                                     const std::vector<SampleColumn>& columns);

// Reads the project's own data, which has one number per line, and reports nothing.
std::vector<double> read_real_samples(const File& file);

}  // namespace tally::datasets
