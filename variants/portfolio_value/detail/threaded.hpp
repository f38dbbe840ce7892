// Divides positions, not portfolios, among threads, so that one huge portfolio keeps them all busy.
#pragma once

#include <vector>

#include "harness/api/shares.hpp"
#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {

// Calls `value(piece, totals)`, which writes the totals of a slice, for slices that cover the input. The
// portfolios that slices share are added up in order, so the bits do not depend on which thread was first.
template <class Value>
void value_in_pieces(const Input& input, Span<Total> totals, int threads, const Value& value) {
  // Small enough that a batch of one megabyte uses several threads.
  constexpr u64 piece_positions = 8192;
  constexpr u64 position_bytes = 16;
  if (threads == 1 || input.positions() <= piece_positions) return value(input, totals);

  struct Carry {
    u64 portfolio;
    Total total;
  };
  std::vector<Carry> carries(ceil_div(input.positions(), piece_positions));
  share_out(input.positions() * position_bytes, threads, [&](Shares& shares) {
    while (const auto range = shares.next()) {
      const auto piece_at = [](u64 byte) { return ceil_div(byte, piece_positions * position_bytes); };
      for (u64 n = piece_at(range->first); n < piece_at(range->last); ++n) {
        // A slice's last portfolio belongs to the next slice, so its part here is set aside.
        Input piece = Contract::slice(input, n * piece_positions, (n + 1) * piece_positions);
        const u64 first = piece.offsets.data() - input.offsets.data();
        const u64 last = piece.portfolios() - 1;
        const Span<const u64> offsets = piece.offsets;
        piece.offsets = offsets.slice(0, last + 1);
        value(piece, totals.slice(first, first + last));
        piece.offsets = offsets.slice(last, last + 2);
        carries[n].portfolio = first + last;
        value(piece, {&carries[n].total, 1});
      }
    }
  });
  totals[totals.size() - 1] = {};
  for (const Carry& carry : carries) totals[carry.portfolio] += carry.total;
}

// Turns a serial `Loop` into a variant that runs it on all threads.
template <class Loop>
class Threaded {
 public:
  Threaded(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : loop_(setup, resources), threads_(resources.threads()) {}

  void operator()(const Input& input, Output& output, Stream) const {
    value_in_pieces(input, output.totals_for(input), threads_, loop_);
  }

 private:
  Loop loop_;
  int threads_;
};

}  // namespace tally::portfolio_value
