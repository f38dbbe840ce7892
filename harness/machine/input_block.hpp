// Memory for an input, which the harness can write and a variant can only read.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "harness/machine/block.hpp"
#include "harness/machine/device.hpp"

namespace tally {

// On the host its pages are protected, and a write is noted and then let through. On the device, variants get
// a second mapping without write access, so a write is an illegal access. Without `protect`, or on a device
// that has no virtual memory management, it is a plain Block.
class InputBlock {
 public:
  InputBlock(Space space, u64 least_bytes, bool protect);  // throws OutOfMemory
  InputBlock(const InputBlock&) = delete;
  InputBlock& operator=(const InputBlock&) = delete;
  ~InputBlock();

  Space space() const { return space_; }
  Span<const std::byte> bytes() const {
    return mapped_ ? mapped_->read_only : Span<const std::byte>(plain_->bytes());
  }
  void write(const std::function<void(Span<std::byte>)>& work) const;
  bool was_written() const { return written_; }  // by anything but write()

 private:
  static bool let_through(const std::byte* address);

  Space space_;
  bool protects_pages_;
  std::unique_ptr<device::TwoMappings> mapped_;
  std::unique_ptr<Block> plain_;
  std::atomic<bool> written_ = false;
};

}  // namespace tally
