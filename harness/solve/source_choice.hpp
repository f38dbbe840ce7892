// Picks the fastest way to read a user's file or pipe.
#pragma once

#include "harness/feeds/input_source.hpp"

namespace tally {

struct ChosenSource {
  std::unique_ptr<InputSource> source;
  std::string feed;  // for the user
  bool mapped = false;
};

// For a variant that takes its input in `space`. The reader must outlive the source.
ChosenSource choose_source(const Problem& problem, Reader& reader, Space space, int threads);

}  // namespace tally
