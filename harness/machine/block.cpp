#include "harness/machine/block.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "harness/api/checksum.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/host.hpp"

namespace tally {
namespace {

// The bytes per task. Filling in parallel also spreads first touches over the NUMA nodes.
constexpr u64 piece_bytes = u64{8} << 20;

u64 page_bytes() { return static_cast<u64>(sysconf(_SC_PAGESIZE)); }

std::byte* map_with_guard_pages(u64 bytes) {
  void* const whole = mmap(nullptr, bytes + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (whole == MAP_FAILED) return nullptr;
  std::byte* const inner = static_cast<std::byte*>(whole) + page_bytes();
  if (mprotect(inner, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(whole, bytes + 2 * page_bytes());
    return nullptr;
  }
  madvise(inner, bytes, MADV_HUGEPAGE);  // only a hint: it speeds up first touches and forks
  return inner;
}

u64 available(Space space) {
  return space == Space::device ? device::available_memory() : host::available_memory();
}

}  // namespace

Block::Block(Space space, u64 least_bytes) : space_(space) {
  // Linux overcommits and kills the process later, so large requests are checked first.
  if (least_bytes < piece_bytes || least_bytes <= available(space)) {
    const u64 size = round_up(std::max<u64>(least_bytes, 1), page_bytes());
    bytes_ = {space == Space::host ? map_with_guard_pages(size) : device::allocate(space, size), size};
  }
  if (bytes_.data() == nullptr) {
    const char* const kind = space == Space::device   ? "device"
                             : space == Space::pinned ? "pinned host"
                                                      : "host";
    throw OutOfMemory(kind, least_bytes, available(space));
  }
}

Block::~Block() {
  if (bytes_.data() == nullptr) return;
  if (space_ == Space::host) {
    munmap(bytes_.data() - page_bytes(), bytes_.size() + 2 * page_bytes());
  } else {
    device::release(space_, bytes_);
  }
}

void fill(Space space, Span<std::byte> bytes, std::byte value) {
  if (space == Space::device) return device::fill(bytes, value);
  parallel_for(bytes.size(), piece_bytes, [&](u64 first, u64 last) {
    std::memset(bytes.data() + first, static_cast<int>(value), last - first);
  });
}

void copy(Space space, std::byte* to, Span<const std::byte> from) {
  if (space == Space::device) return device::copy(to, from);
  parallel_for(from.size(), piece_bytes,
               [&](u64 first, u64 last) { std::memcpy(to + first, from.data() + first, last - first); });
}

u64 checksum(Space space, Span<const std::byte> pages) {
  return space == Space::device ? device::checksum(pages) : checksum(pages);
}

}  // namespace tally
