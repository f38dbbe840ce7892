// The parts of the problem that the harness uses and variants do not.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/word_count/contract.hpp"

namespace tally::word_count {

using Data = BasicData<Setup, Input>;

std::vector<BasicCase<Data>> all_cases();

}  // namespace tally::word_count
