// Cuts an input where its problem allows, for whatever works on it a piece at a time.
#pragma once

#include <functional>
#include <vector>

#include "harness/api/problem.hpp"

namespace tally {

struct Piece {
  u64 base;  // the index of its first item
  Cut cut;
  AnyInput input;
};

// Gives items [first, last) of an input in host memory.
using Peek = std::function<AnyInput(u64 first, u64 last)>;

// Cuts the piece that starts at `base` of `total` items, from a window of `window` items, or of more
// if the problem cannot cut that. Only the window's end is peeked at, and no more of it than the
// problem needs. Throws Unavailable if a window of `longest` items is still too short.
struct Step {
  Cut cut;
  bool last;
};
Step cut_piece(const Problem& problem, const AnySetup& setup, const Peek& peek, u64 base, u64 total,
               u64 window, u64 longest);

// For an input that has no place to cut in so many items.
Unavailable uncut(u64 base, u64 items);

// At least one piece, each of about `items` items. A piece grows until its problem can cut it.
std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const AnyInput& host, u64 items);

// The problem's serial reference, run on pieces in parallel and merged in order.
AnyResult reference_in_pieces(const Problem& problem, const AnyData& data, u64 piece_items);

}  // namespace tally
