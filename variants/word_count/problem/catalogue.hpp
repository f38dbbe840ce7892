// What catalogue.cpp registers with the harness. Variants do not include this.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/word_count/contract.hpp"

namespace tally::word_count {

using Data = BasicData<Setup, Input>;

std::vector<BasicCase<Data>> all_cases();

}  // namespace tally::word_count
