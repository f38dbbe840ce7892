// Cuts an input where its problem allows, for whatever works on it a piece at a time.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"

namespace tally {

struct Piece {
  u64 base;  // the index of its first item
  Cut cut;
  AnyInput input;
};

// At least one piece, each of about `items` items. A piece grows until its problem can cut it.
std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const AnyInput& host, u64 items);

// The problem's serial reference, run on pieces in parallel and merged in order.
AnyResult reference_in_pieces(const Problem& problem, const AnyData& data, u64 piece_items);

}  // namespace tally
