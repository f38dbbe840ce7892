// Staging buffers: copies of an input, between guard bytes, in the space where a variant computes.
#pragma once

#include <deque>
#include <vector>

#include "harness/api/problem.hpp"
#include "harness/machine/input_block.hpp"

namespace tally {

struct ChangedInput : Wrong {
  ChangedInput() : Wrong("changed its input, or the bytes beside it") {}
};

// Where each column goes in its block.
struct Placement {
  u64 gap = 512;          // elements between the column and the block's edge; 512 keeps any alignment
  bool from_end = false;  // whether the gap is at the block's end
};

// Stretches of the columns of an input in host memory.
using Parts = std::vector<Span<const std::byte>>;

class Staging {
 public:
  // Large enough for any one of the inputs. With `protect`, variants cannot write to it.
  Staging(const Problem& problem, Space space, const std::vector<AnyInput>& inputs, bool protect = false);

  // Copies the input between guard bytes, and remembers a checksum of both.
  AnyInput place(const AnyInput& host, Placement placement = {});
  void check_intact() const;  // throws ChangedInput

  // Device only: overwrites the placed input, and queues its restoration behind a delay. A kernel that
  // ignores the stream's order, and so could start before the clock, then sees the wrong input.
  void delay_arrival();

  // Queues only the copy, without guard bytes or checksum.
  void copy_in(const AnyInput& host, Placement placement = {}) const;
  // Copies just these parts of the input again, and leaves none of them in the host's caches.
  void refresh(const AnyInput& host, const Parts& parts) const;
  // The input with its columns pointing at the copy.
  AnyInput view(const AnyInput& host, Placement placement = {}) const;

 private:
  u64 offset(std::size_t index, const Column& column, Placement placement) const;
  std::vector<u64> checksums() const;

  const Problem& problem_;
  std::deque<InputBlock> blocks_;
  std::vector<Block> saved_;
  std::vector<u64> placed_checksums_;
};

}  // namespace tally
