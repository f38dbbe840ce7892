#include "harness/feeds/pieces.hpp"

#include <algorithm>

#include "harness/api/parallel.hpp"

namespace tally {

std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const AnyInput& host, u64 items) {
  const u64 total = problem.items(host);
  std::vector<Piece> pieces;
  for (u64 base = 0, window = items;;) {
    const bool last = window >= total - base;
    const Cut cut = problem.cut(setup, problem.slice(host, base, last ? total : base + window), last);
    if (!last && cut.advance == 0) {
      window *= 2;
      continue;
    }
    pieces.push_back({base, cut, problem.slice(host, base, base + cut.take)});
    if (last) return pieces;
    base += cut.advance;
    window = items;
  }
}

AnyResult reference_in_pieces(const Problem& problem, const AnyData& data, u64 piece_items) {
  const std::vector<Piece> pieces = split(problem, data.setup, data.input, piece_items);
  std::vector<AnyResult> parts(pieces.size());
  parallel_for(pieces.size(), 1,
               [&](u64 i, u64) { parts[i] = problem.reference(data.setup, pieces[i].input); });
  // The result of no input is where a merge starts.
  AnyResult whole = problem.reference(data.setup, problem.slice(data.input, 0, 0));
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (problem.merge(whole, parts[i], pieces[i].base, pieces[i].cut)) break;
  }
  return whole;
}

}  // namespace tally
