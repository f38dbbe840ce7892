// Raw memory in any space, and the same few operations on it wherever it is.
#pragma once

#include <utility>

#include "harness/api/buffer.hpp"

namespace tally {

// A whole number of pages. On the host, the pages on either side fault when touched; on the device,
// compute-sanitizer sees any access past either end.
class Block {
 public:
  Block(Space space, u64 least_bytes);  // throws OutOfMemory
  Block(Block&& other) noexcept : space_(other.space_), bytes_(std::exchange(other.bytes_, {})) {}
  Block& operator=(Block&&) = delete;
  ~Block();

  Space space() const { return space_; }
  Span<std::byte> bytes() const { return bytes_; }

 private:
  Space space_;
  Span<std::byte> bytes_;
};

// On the device these are queued on the harness's stream.
void fill(Space space, Span<std::byte> bytes, std::byte value);
void copy(Space space, std::byte* to, Span<const std::byte> from);  // `space` is device if either side is

// Each space has its own function, so compare only sums from one space.
u64 checksum(const Block& block);

}  // namespace tally
