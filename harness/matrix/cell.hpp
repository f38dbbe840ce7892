// A cell is one measurement: a variant, an input and a feed.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/budget.hpp"

namespace tally {

// What to generate. Cells with equal specs share one input, one reference result and one worker.
struct InputSpec {
  std::string dataset;
  Params params;
  u64 size = 0;

  bool operator==(const InputSpec&) const = default;
};

struct Cell {
  const Problem* problem = nullptr;
  VariantConfig config;
  InputSpec input;
  const FeedKind* feed = nullptr;
  Budget budget;

  // Unique in a run: linear_binning/block_tree[block=512]/uniform[bins=4001]/4096/resident/threads:1
  std::string name() const;
};

using Cells = std::span<const Cell>;

// Splits `cells` between every two neighbours that are not `alike`.
std::vector<Cells> group_adjacent(Cells cells, const std::function<bool(const Cell&, const Cell&)>& alike);
std::vector<Cells> group_by_input(Cells cells);

}  // namespace tally
