#include "harness/api/buffer.hpp"

#include <algorithm>
#include <stdexcept>

namespace tally {

Memory::Memory(std::shared_ptr<Allocator> allocator, Space space, u64 bytes)
    : allocator_(std::move(allocator)),
      space_(space),
      room_(allocator_->allocate(space, bytes)),
      used_(bytes) {}

Memory::~Memory() {
  if (allocator_) allocator_->release(space_, room_);
}

bool Memory::guards_intact() const { return !allocator_ || allocator_->guards_intact(); }

void Memory::resize_bytes(u64 bytes) {
  if (!allocator_) throw std::logic_error("only a buffer from Resources can be resized");
  if (bytes != room_.size()) {
    Memory resized(allocator_, space_, bytes);
    allocator_->copy(space_, resized.room_.data(), room_.slice(0, std::min(used_, bytes)));
    swap(resized);
  }
  used_ = bytes;
}

void Memory::use_bytes(u64 bytes) {
  if (bytes > room_.size()) resize_bytes(std::max(bytes, room_.size() + room_.size() / 2));
  used_ = bytes;
}

}  // namespace tally
