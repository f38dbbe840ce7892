#include "harness/feeds/pieces.hpp"

#include <algorithm>

#include "harness/api/parallel.hpp"

namespace tally {

Unavailable uncut(u64 base, u64 items) {
  return Unavailable{"the input cannot be streamed: the " + std::to_string(items) + " items from " +
                     std::to_string(base) + " on have no place to cut, such as the end of a word"};
}

Step cut_piece(const Problem& problem, const AnySetup& setup, const Peek& peek, u64 base, u64 total,
               u64 window, u64 longest) {
  constexpr u64 first_look = 128;
  for (u64 look = first_look;; look *= 4) {
    window = std::min({window, longest, total - base});
    const bool last = base + window == total;
    const u64 unseen = window - std::min(look, window);
    const Cut cut = problem.cut(setup, peek(base + unseen, base + window), last);
    if (last || cut.advance != 0) return {{unseen + cut.take, unseen + cut.advance, cut.note}, last};
    if (unseen != 0) continue;
    if (window == longest) throw uncut(base, longest);
    look = window;
    window *= 2;
  }
}

std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const AnyInput& host, u64 items) {
  const u64 total = problem.items(host);
  const Peek peek = [&](u64 first, u64 last) { return problem.slice(host, first, last); };
  std::vector<Piece> pieces;
  for (u64 base = 0;;) {
    const auto [cut, last] = cut_piece(problem, setup, peek, base, total, items, total);
    pieces.push_back({base, cut, peek(base, base + cut.take)});
    if (last) return pieces;
    base += cut.advance;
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
