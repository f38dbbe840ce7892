// Buffers and Resources for champions outside the harness: plain memory, with no guards and no poison.
// It takes the place of harness/machine/resources.cpp when the library is linked.

#include "library/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <stdexcept>

#include "library/arguments.hpp"
#include "library/device.hpp"

namespace tally {

// Nothing in it changes, so the threads of a champion may grow buffers at once.
class Ledger {
 public:
  DeviceLimits limits;
  std::optional<std::byte*> loan;  // an address that a Memory takes without owning it
};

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

std::byte* allocate(Space space, u64 bytes) {
  if (bytes == 0) return nullptr;
  if (bytes > library::longest_array) throw std::bad_alloc();
  return space == Space::host ? allocate_on_host(bytes) : library::device::allocate(space, bytes);
}

}  // namespace

Memory::Memory(std::shared_ptr<Ledger> ledger, Space space, u64 bytes)
    : space_(space), room_(ledger->loan ? *ledger->loan : allocate(space, bytes), bytes), used_(bytes) {
  if (!ledger->loan) ledger_ = std::move(ledger);
}

Memory::~Memory() {
  if (!ledger_ || room_.empty()) return;
  if (space_ == Space::host) {
    std::free(room_.data());
  } else {
    library::device::release(space_, room_.data());
  }
}

void Memory::resize_bytes(u64 bytes) {
  if (!ledger_) throw std::logic_error("only a buffer from Resources can be resized");
  if (bytes != room_.size()) {
    Memory grown(ledger_, space_, bytes);
    const u64 kept = std::min(used_, bytes);
    if (kept != 0 && space_ == Space::host) std::memcpy(grown.room_.data(), room_.data(), kept);
    if (kept != 0 && space_ != Space::host) library::device::copy_now(grown.room_.data(), room_.data(), kept);
    swap(grown);
  }
  used_ = bytes;
}

void Memory::use_bytes(u64 bytes) {
  if (bytes > room_.size()) resize_bytes(std::max(bytes, room_.size() + room_.size() / 2));
  used_ = bytes;
}

Memory library::lend_bytes(Space space, Span<std::byte> bytes) {
  Ledger lender{{}, bytes.data()};
  // A pointer with no owner, which allocates nothing. The Memory does not keep it.
  return {std::shared_ptr<Ledger>(std::shared_ptr<void>(), &lender), space, bytes.size()};
}

Resources::Resources(Space space, int threads, Tuning tuning)
    : ledger_(std::make_shared<Ledger>()), space_(space), threads_(threads), tuning_(std::move(tuning)) {
  if (space == Space::device) ledger_->limits = library::device::limits();
}

i64 Resources::tuning(const std::string& name) const { return tuning_.at(name); }
const DeviceLimits& Resources::device() const { return ledger_->limits; }

}  // namespace tally
