// Buffers in heap memory of their exact size, in place of harness/machine/guarded_allocator.cpp. ASan
// does not see the ends of the mappings that the program uses.

#include <cstring>
#include <new>

#include "harness/api/errors.hpp"
#include "harness/api/resources.hpp"

namespace tally {
namespace {

constexpr std::align_val_t alignment{256};
constexpr u64 most_bytes = u64{256} << 20;

class HeapAllocator final : public Allocator {
 public:
  Span<std::byte> allocate(Space, u64 bytes) override {
    if (bytes > most_bytes) throw OutOfMemory("host", bytes, most_bytes);
    void* const block = std::memset(::operator new(bytes, alignment), static_cast<int>(poison_byte), bytes);
    return {static_cast<std::byte*>(block), bytes};
  }
  void release(Space, Span<std::byte> block) noexcept override { ::operator delete(block.data(), alignment); }
  void copy(Space, std::byte* to, Span<const std::byte> from) override {
    std::memcpy(to, from.data(), from.size());
  }
  const DeviceLimits& device_limits() const override { throw Unavailable("no parser uses a device"); }
};

}  // namespace

std::shared_ptr<Allocator> guarded_allocator() { return std::make_shared<HeapAllocator>(); }

}  // namespace tally
