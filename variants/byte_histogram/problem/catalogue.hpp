// What catalogue.cpp registers with the harness. Variants do not include this.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/byte_histogram/contract.hpp"

namespace tally::byte_histogram {

using Data = BasicData<Setup, Input>;

std::vector<BasicCase<Data>> all_cases();

}  // namespace tally::byte_histogram
