// Owned arrays in host or device memory. Resources hands them out.
#pragma once

#include <memory>
#include <utility>

#include "harness/api/allocator.hpp"

namespace tally {

// Fills fresh buffers, and outputs before every call. It reads as a huge finite number in every
// type, and never as zero or as all ones, which are common right answers.
inline constexpr std::byte poison_byte{0x7E};
// Surrounds buffers and inputs. It reads as a tiny negative float, so that adding to it shows.
inline constexpr std::byte guard_byte{0xA5};

// The untyped part of a Buffer.
class Memory {
 public:
  Memory() = default;
  Memory(std::shared_ptr<Allocator> allocator, Space space, u64 bytes);
  // Borrows the bytes: it does not free them, and cannot be resized.
  Memory(Space space, Span<std::byte> bytes) : space_(space), room_(bytes), used_(bytes.size()) {}
  Memory(Memory&& other) noexcept { swap(other); }
  Memory& operator=(Memory&& other) noexcept {
    Memory(std::move(other)).swap(*this);
    return *this;
  }
  ~Memory();

  Span<std::byte> bytes() const { return {room_.data(), used_}; }
  Span<std::byte> room() const { return room_; }  // more than bytes() only after use_bytes()
  Space space() const { return space_; }
  bool guards_intact() const;  // of every buffer from the same Resources

  // Moves to a new block and keeps the bytes that fit. On the device it waits for queued work.
  void resize_bytes(u64 bytes);
  // The same, but it moves only when there is too little room, and then leaves some to spare.
  void use_bytes(u64 bytes);

 private:
  void swap(Memory& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(space_, other.space_);
    std::swap(room_, other.room_);
    std::swap(used_, other.used_);
  }

  std::shared_ptr<Allocator> allocator_;
  Space space_ = Space::host;
  Span<std::byte> room_;
  u64 used_ = 0;
};

// The bytes of `count` elements. Saturates, so that an absurd count fails as too little memory.
template <class T>
constexpr u64 bytes_of(u64 count) {
  return count > ~u64{0} / sizeof(T) ? ~u64{0} : count * sizeof(T);
}

template <class T>
class Buffer : public Memory {
 public:
  Buffer() = default;
  explicit Buffer(Memory memory) : Memory(std::move(memory)) {}

  T* data() const { return reinterpret_cast<T*>(bytes().data()); }
  u64 size() const { return bytes().size() / sizeof(T); }
  Span<T> span() const { return {data(), size()}; }
  T& operator[](u64 i) const { return data()[i]; }
  void resize(u64 count) { resize_bytes(bytes_of<T>(count)); }
  // For an array whose length changes from call to call. Feeds copy only the elements in use.
  Span<T> use(u64 count) {
    use_bytes(bytes_of<T>(count));
    return span();
  }
};

}  // namespace tally
