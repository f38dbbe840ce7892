// One thing to time.
#pragma once

#include <string>
#include <vector>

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

  // A guess at its share of a run's time, in arbitrary units.
  double weight() const;
};

// Shard `index` of `count`, from 1, with about equal weights. Every node picks the same shards.
std::vector<Cell> shard_of(const std::vector<Cell>& cells, int index, int count);

}  // namespace tally
