// What catalogue.cpp registers with the harness. Variants do not include this.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "variants/word_frequency/contract.hpp"

namespace tally::word_frequency {

using Data = BasicData<Setup, Input>;

Data repeated(u64 size, std::string_view pattern);
std::vector<BasicCase<Data>> all_cases();

// The first `top` entries, or all for 0, by count and then by bytes.
std::vector<const Entry*> most_frequent(const WordList& words, u64 top);

// How many words to print. Throws InputError.
u64 top_of(const Params& params);
void print_words(std::ostream& out, const Data& data, const Result& result, const Params& params,
                 Format format);

}  // namespace tally::word_frequency
