// Room for copies of inputs, in the space where a variant computes.
#pragma once

#include <vector>

#include "harness/api/problem.hpp"
#include "harness/machine/block.hpp"

namespace tally {

struct ChangedInput : Wrong {
  ChangedInput() : Wrong("changed its input, or the bytes beside it") {}
};

// Where each column goes in its block.
struct Position {
  u64 gap = 512;          // elements between it and the block's edge; 512 keeps any alignment
  bool from_end = false;  // which edge
};

class Staging {
 public:
  // Large enough for any one of the inputs.
  Staging(const Problem& problem, Space space, const std::vector<AnyInput>& inputs);

  // Copies the input between guard bytes, and notes a checksum of both.
  AnyInput place(const AnyInput& host, Position position = {});
  void check_intact() const;  // throws ChangedInput

  // On the device: takes the placed input away, and queues its return behind a delay. Work that
  // does not wait its turn on the stream, and so could start before a clock, finds no input.
  void withhold();

  // The bare copy of place(), queued on the stream.
  void copy_in(const AnyInput& host, Position position = {}) const;
  // The input as it stands here once copied.
  AnyInput view(const AnyInput& host, Position position = {}) const;

 private:
  std::byte* address(std::size_t index, const Column& column, Position position) const;
  std::vector<u64> checksums() const;

  const Problem& problem_;
  std::vector<Block> blocks_;
  std::vector<Block> withheld_;
  std::vector<u64> sealed_;
};

}  // namespace tally
