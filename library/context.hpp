// What is behind a context's handle.
#pragma once

#include "library/champion_cache.hpp"
#include "library/status.hpp"
#include "variants/byte_histogram/contract.hpp"
#include "variants/find_first/contract.hpp"
#include "variants/grid_binning/contract.hpp"
#include "variants/linear_binning/contract.hpp"
#include "variants/word_count/contract.hpp"
#include "variants/word_frequency/contract.hpp"

struct tallybench_context {
  std::shared_ptr<tally::library::Engine> engine;
  tally::library::ChampionCache<tally::linear_binning::Contract> linear_binning{*engine};
  tally::library::ChampionCache<tally::grid_binning::Contract> grid_binning{*engine};
  tally::library::ChampionCache<tally::byte_histogram::Contract> byte_histogram{*engine};
  tally::library::ChampionCache<tally::word_count::Contract> word_count{*engine};
  tally::library::ChampionCache<tally::find_first::Contract> find_first{*engine};
  tally::library::Champion<tally::word_frequency::Contract> word_frequency{*engine};
  tally::Buffer<tally::u64> unread_count = {};  // for a caller who wants none
};

namespace tally::library {

// Calls `work(engine)` in the context's turn, and turns what it throws into a status.
template <class Work>
tallybench_status run(tallybench_context* context, Stream stream, const Work& work) {
  return guarded([&] { required("context", context).engine->run(stream, [&] { work(*context->engine); }); });
}

}  // namespace tally::library
