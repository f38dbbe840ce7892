// Raw host, pinned or device memory, with operations that work in every space.
#pragma once

#include <utility>

#include "harness/api/buffer.hpp"

namespace tally {

// Owns a whole number of pages. On the host there is a guard page on either side; on the device,
// compute-sanitizer catches any access past either end.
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

// Host and device use different hash functions, so only compare checksums from the same space.
u64 checksum(Space space, Span<const std::byte> pages);

}  // namespace tally
