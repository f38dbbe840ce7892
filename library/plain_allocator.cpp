#include "library/plain_allocator.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "library/arguments.hpp"
#include "library/device.hpp"

namespace tally::library {
namespace {

// Large tables get huge pages, as they do where they are timed.
std::byte* allocate_on_host(u64 bytes) {
  constexpr u64 huge_page = u64{2} << 20;
  const u64 alignment = bytes >= huge_page ? huge_page : 256;
  const u64 size = round_up(bytes, alignment);
  void* const block = std::aligned_alloc(alignment, size);
  if (block == nullptr) throw std::bad_alloc();
  if (alignment == huge_page) madvise(block, size, MADV_HUGEPAGE);  // only a hint
  return static_cast<std::byte*>(block);
}

class PlainAllocator final : public Allocator {
 public:
  explicit PlainAllocator(const DeviceLimits& limits) : limits_(limits) {}

  Span<std::byte> allocate(Space space, u64 bytes) override {
    if (bytes == 0) return {};
    if (bytes > longest_array) throw std::bad_alloc();
    return {space == Space::host ? allocate_on_host(bytes) : device::allocate(space, bytes), bytes};
  }

  void release(Space space, Span<std::byte> block) noexcept override {
    if (space == Space::host) {
      std::free(block.data());
    } else if (!block.empty()) {
      device::release(space, block.data());
    }
  }

  void copy(Space space, std::byte* to, Span<const std::byte> from) override {
    if (from.empty()) return;
    if (space == Space::host) {
      std::memcpy(to, from.data(), from.size());
    } else {
      device::copy_now(to, from.data(), from.size());
    }
  }

  const DeviceLimits& device_limits() const override { return limits_; }

 private:
  DeviceLimits limits_;
};

}  // namespace

Resources plain_resources(Space space, int threads, Tuning tuning) {
  const DeviceLimits limits = space == Space::device ? device::limits() : DeviceLimits{};
  return Resources(space, threads, std::move(tuning), std::make_shared<PlainAllocator>(limits));
}

}  // namespace tally::library
