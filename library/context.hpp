// What is behind a context's handle.
#pragma once

#include <vector>

#include "library/champion.hpp"
#include "library/include/tallybench/tallybench.h"
#include "variants/byte_histogram/contract.hpp"
#include "variants/find_first/contract.hpp"
#include "variants/linear_binning/contract.hpp"
#include "variants/word_count/contract.hpp"
#include "variants/word_frequency/contract.hpp"

struct tallybench_context {
  std::shared_ptr<tally::library::Engine> engine;
  std::vector<tally::u8> needle = {};  // which the search's setup points to
  tally::library::Champion<tally::linear_binning::Contract> linear_binning{*engine};
  tally::library::Champion<tally::byte_histogram::Contract> byte_histogram{*engine};
  tally::library::Champion<tally::word_count::Contract> word_count{*engine};
  tally::library::Champion<tally::word_frequency::Contract> word_frequency{*engine};
  tally::library::Champion<tally::find_first::Contract> find_first{*engine};
};
