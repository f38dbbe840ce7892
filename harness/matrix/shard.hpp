// Splits a plan into parts that take about equally long.
#pragma once

#include <string>
#include <vector>

#include "harness/matrix/cell.hpp"

namespace tally {

struct Shard {
  int index = 1;
  int count = 1;
};

// "I/N", with no more shards than cells. Throws InputError.
Shard parse_shard(const std::string& text, std::size_t cells);

// For each of a plan's cells, its shard from 1 to `count`. None is empty, given that many cells. The
// split depends on the plan alone, and of a cell's threads only on whether there are several, so
// every node picks the same.
std::vector<int> split_into_shards(const std::vector<Cell>& cells, int count);

}  // namespace tally
