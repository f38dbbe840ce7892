// Cuts an input into pieces, at places where its problem allows a cut.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "harness/api/problem.hpp"

namespace tally {

struct Piece {
  u64 base;  // the index of its first item
  Cut cut;
  bool last;
};

// How many of the requested items are there, and whether the input ends with them.
struct Extent {
  u64 items;
  bool last;
};

inline Extent extent_within(u64 total, u64 first, u64 count) {
  return {std::min(count, total - first), count >= total - first};
}

using WaitFor = std::function<Extent(u64 first, u64 count)>;
// Returns items [first, last) of an input in host memory.
using Fetch = std::function<AnyInput(u64 first, u64 last)>;

// Cuts the piece that starts at `base` from a window of `window` items. The window doubles while the problem
// finds no cut in it, and Unavailable is thrown if `longest` items are not enough. Only as much of the
// window's end is fetched as the problem needs to see.
Piece cut_piece(const Problem& problem, const AnySetup& setup, const WaitFor& wait_for, const Fetch& fetch,
                u64 base, u64 window, u64 longest);

Unavailable no_place_to_cut(u64 base, u64 items);

// Cuts all `total` items, into at least one piece. `window` gives the wanted length of each piece.
std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const Fetch& fetch, u64 total,
                         const std::function<u64(u64 base)>& window);

// The result for an empty input, which is where every merge starts.
AnyResult empty_result(const Problem& problem, const AnyData& data);

// Runs the problem's serial reference on pieces in parallel, and merges the results in order.
AnyResult reference_in_pieces(const Problem& problem, const AnyData& data, u64 piece_items);

}  // namespace tally
