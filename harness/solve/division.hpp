// An input in about equal pieces, for processes that each solve one. They all find the same pieces.
#pragma once

#include "harness/feeds/pieces.hpp"

namespace tally {

class Division {
 public:
  // A short input makes fewer than `count`, but always one. Throws InputError and Unavailable.
  Division(const Problem& problem, AnyData data, int count);

  u64 items() const { return items_; }
  const std::vector<Piece>& pieces() const { return pieces_; }  // without their inputs
  AnyData data_of(std::size_t piece) const;
  AnyResult start_of_merge() const;

 private:
  const Problem& problem_;
  AnyData data_;
  u64 items_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace tally
