// Splits an input into pieces of about equal length. Every process that does so finds the same pieces.
#pragma once

#include "harness/feeds/pieces.hpp"

namespace tally {

class Partition {
 public:
  // A short input gives fewer than `count` pieces, but at least one. Throws InputError and Unavailable.
  Partition(const Problem& problem, AnyData data, int count);

  u64 items() const { return items_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  AnyData data_of(const Piece& piece) const;

 private:
  const Problem& problem_;
  AnyData data_;
  u64 items_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace tally
