// The caller's current GPU, for code that is built with or without CUDA.
#pragma once

#include <memory>

#include "harness/api/resources.hpp"

namespace tally::library::device {

// One handle's work on the device that was current when it was opened. A champion has one set of scratch
// arrays, so each call's work must follow the last one's, whatever their streams.
class Queue {
 public:
  virtual ~Queue() = default;

  // Throws InputError unless its device is the current one.
  virtual void require_current() const = 0;
  // Whether both ends of the bytes are in memory of its device.
  virtual bool holds(const void* first, u64 bytes) const = 0;

  // A call's work goes between these two. Neither waits on the host.
  virtual void begin(Stream stream) = 0;
  virtual void end(Stream stream) = 0;
  // Returns once the last call's work is over.
  virtual void wait() noexcept = 0;
};

// Throws a Failure with the cause if there is no usable GPU. The functions below are for after it succeeds.
std::unique_ptr<Queue> open();

DeviceLimits limits();

// `space` is device or pinned. Throws OutOfMemory.
std::byte* allocate(Space space, u64 bytes);
void release(Space space, std::byte* block) noexcept;

void copy(void* to, const void* from, u64 bytes, Stream stream);
// After all work on the device, and over when it returns.
void copy_now(void* to, const void* from, u64 bytes);
// A plain cudaMemcpy can return before its bytes arrive, and a non-blocking stream would not wait for them.
void wait_for_uploads();

}  // namespace tally::library::device
