// A column of samples from a user's table. docs/tables.md has the rules.
#pragma once

#include <vector>

#include "datasets/formats/files.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

std::vector<OptionSpec> sample_table_options();

// A missing sample is NaN. Says on standard error what it took, and throws InputError.
std::vector<double> read_sample_table(SharedReader reader, const Params& params);

// The same for the project's own data, which is one number a line.
std::vector<double> read_real_samples(const File& file);

}  // namespace tally::datasets
