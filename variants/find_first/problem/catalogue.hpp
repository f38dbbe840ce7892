// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <string_view>
#include <vector>

#include "harness/api/problem.hpp"
#include "variants/find_first/contract.hpp"

namespace tally::find_first {

using Data = BasicData<Setup, Input>;

// Returns data that owns a copy of the needle, and has no text yet.
Data with_needle(std::string_view needle);

std::vector<BasicDataset<Data>> all_datasets();
std::vector<BasicCase<Data>> all_cases();

}  // namespace tally::find_first
