// Staging buffers: copies of an input, between guard bytes, in the space where a variant computes.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "harness/machine/block.hpp"

namespace tally {

struct ChangedInput : Wrong {
  ChangedInput() : Wrong("changed its input, or the bytes beside it") {}
};

// Where each column goes in its block.
struct Placement {
  u64 gap = 512;          // elements between the column and the block's edge; 512 keeps any alignment
  bool from_end = false;  // whether the gap is at the block's end
};

class Staging {
 public:
  // Large enough for any one of the inputs.
  Staging(const Problem& problem, Space space, const std::vector<AnyInput>& inputs);

  // Copies the input between guard bytes, and remembers a checksum of both.
  AnyInput place(const AnyInput& host, Placement placement = {});
  void check_intact() const;  // throws ChangedInput

  // Device only: overwrites the placed input, and queues its restoration behind a delay. A kernel that
  // ignores the stream's order, and so could start before the clock, then sees the wrong input.
  void delay_arrival();

  // Queues only the copy, without guard bytes or checksum.
  void copy_in(const AnyInput& host, Placement placement = {}) const;
  // The input with its columns pointing at the copy.
  AnyInput view(const AnyInput& host, Placement placement = {}) const;

 private:
  std::byte* address(std::size_t index, const Column& column, Placement placement) const;
  std::vector<u64> checksums() const;

  const Problem& problem_;
  std::vector<Block> blocks_;
  std::vector<Block> saved_;
  std::vector<u64> placed_checksums_;
};

}  // namespace tally
