// One thing to time.
#pragma once

#include <string>

#include "harness/measure/budget.hpp"

namespace tally {

// Cells with equal recipes share an input, a reference and a worker.
struct Recipe {
  std::string dataset;
  Params params;
  u64 size = 0;

  bool operator==(const Recipe&) const = default;
};

struct Cell {
  const Problem* problem = nullptr;
  Entrant entrant;
  Recipe recipe;
  const FeedKind* feed = nullptr;
  Budget budget;

  // Unique in a run: linear_binning/block_tree[block=512]/uniform[bins=4001]/4096/resident/threads:1
  std::string name() const;

  // Its expected seconds, on the machine that expected_time.hpp describes.
  double weight() const;
};

}  // namespace tally
