// Reads one column of samples from a user's table. docs/tables.md has the rules.
#pragma once

#include <vector>

#include "datasets/formats/files.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

std::vector<OptionSpec> sample_table_options();

// A missing sample is NaN. Reports on standard error what it used, and throws InputError for bad input.
std::vector<double> read_sample_table(SharedReader reader, const Params& params);

// Reads the project's own data, which has one number per line, and reports nothing.
std::vector<double> read_real_samples(const File& file);

}  // namespace tally::datasets
