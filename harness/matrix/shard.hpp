// Splits a plan into parts that can run on different machines.
#pragma once

#include <string>
#include <vector>

#include "harness/matrix/cell.hpp"

namespace tally {

// I and N of "I/N", with no more shards than cells. Throws InputError.
std::pair<int, int> parse_shard(const std::string& text, std::size_t cells);

// Returns each cell's shard, from 1 to `count`. The inputs are dealt out round-robin, so each is generated
// only once. With fewer inputs than shards the cells are dealt out instead, so that no shard is empty.
std::vector<int> split_into_shards(const Cells& cells, int count);

}  // namespace tally
