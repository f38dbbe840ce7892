#include "harness/feeds/pieces.hpp"

#include "harness/api/parallel.hpp"

namespace tally {

Unavailable no_place_to_cut(u64 base, u64 items) {
  return Unavailable{"the input cannot be streamed: the " + std::to_string(items) + " items from " +
                     std::to_string(base) + " on have no place to cut, such as the end of a word"};
}

Piece cut_piece(const Problem& problem, const AnySetup& setup, const WaitFor& wait_for, const Fetch& fetch,
                u64 base, u64 window, u64 longest) {
  for (u64 tail = 128;;) {
    const auto [length, last] = wait_for(base, std::min(window, longest));
    for (;; tail *= 4) {
      const u64 unseen = length - std::min(tail, length);
      const Cut cut = problem.cut(setup, fetch(base + unseen, base + length), last);
      if (last || cut.advance != 0) return {base, {unseen + cut.take, unseen + cut.advance, cut.note}, last};
      if (unseen == 0) break;
    }
    if (length == longest) throw no_place_to_cut(base, longest);
    tail = std::max(tail, 2 * length);
    if (length == window) window *= 2;  // otherwise a pipe has yet to fill it
  }
}

std::vector<Piece> split(const Problem& problem, const AnySetup& setup, const Fetch& fetch, u64 total,
                         const std::function<u64(u64 base)>& window) {
  const WaitFor wait_for = [total](u64 first, u64 count) { return extent_within(total, first, count); };
  std::vector<Piece> pieces;
  for (u64 base = 0;; base += pieces.back().cut.advance) {
    pieces.push_back(cut_piece(problem, setup, wait_for, fetch, base, window(base), total));
    if (pieces.back().last) return pieces;
  }
}

AnyResult empty_result(const Problem& problem, const AnyData& data) {
  return problem.reference(data.setup, problem.slice(data.input, 0, 0));
}

AnyResult reference_in_pieces(const Problem& problem, const AnyData& data, u64 piece_items) {
  const Fetch fetch = [&](u64 first, u64 last) { return problem.slice(data.input, first, last); };
  const std::vector<Piece> pieces =
      split(problem, data.setup, fetch, problem.items(data.input), [&](u64) { return piece_items; });
  std::vector<AnyResult> parts(pieces.size());
  parallel_for(pieces.size(), 1, [&](u64 i, u64) {
    parts[i] = problem.reference(data.setup, fetch(pieces[i].base, pieces[i].base + pieces[i].cut.take));
  });
  AnyResult whole = empty_result(problem, data);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (problem.merge(whole, parts[i], pieces[i].base, pieces[i].cut)) break;
  }
  return whole;
}

}  // namespace tally
