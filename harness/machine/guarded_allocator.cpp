// The harness's allocator: it poisons fresh memory, and finds writes just outside a buffer by guard bytes.

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "harness/api/errors.hpp"
#include "harness/api/resources.hpp"
#include "harness/machine/block.hpp"
#include "harness/machine/device.hpp"

namespace tally {
namespace {

class GuardedAllocator final : public Allocator {
 public:
  Span<std::byte> allocate(Space space, u64 bytes) override {
    Block block(space, std::max(bytes, bytes + 2 * guard_bytes));  // saturates
    const Span<std::byte> all = block.bytes();
    const Span<std::byte> inner = all.slice(guard_bytes, guard_bytes + bytes);
    fill(space, inner, poison_byte);
    for (const Span<std::byte> guard : guards_of(inner)) fill(space, guard, guard_byte);
    if (space == Space::device) device::wait_for_stream();  // the owner may use another stream
    const std::scoped_lock lock(mutex_);
    held_ += bytes;
    peak_ = std::max(peak_, held_);
    entries_.emplace(inner.data(), Entry{std::move(block), inner});
    return inner;
  }

  void release(Space space, Span<std::byte> inner) noexcept override {
    try {
      if (std::uncaught_exceptions() == 0) inspect(space, inner);  // which waits for queued work
    } catch (const DeviceError& error) {
      warn(error.what());  // and the next checked call fails too
    }
    const std::scoped_lock lock(mutex_);
    held_ -= inner.size();
    entries_.erase(inner.data());
  }

  void copy(Space space, std::byte* to, Span<const std::byte> from) override { tally::copy(space, to, from); }
  const DeviceLimits& device_limits() const override { return device::describe().limits; }

  bool guards_intact() override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [address, entry] : entries_) inspect(entry.block.space(), entry.inner);
    return !damaged_;
  }

  u64 peak_bytes() const override { return peak_; }

 private:
  static constexpr u64 guard_bytes = 256;

  struct Entry {
    Block block;
    Span<std::byte> inner;
  };

  static std::array<Span<std::byte>, 2> guards_of(Span<std::byte> inner) {
    return {{{inner.data() - guard_bytes, guard_bytes}, {inner.end(), guard_bytes}}};
  }

  // Remembers damage, so that it still counts when the buffer is gone.
  void inspect(Space space, Span<std::byte> inner) {
    for (const Span<std::byte> guard : guards_of(inner)) {
      std::array<std::byte, guard_bytes> seen{};
      copy(space, seen.data(), guard);
      if (space == Space::device) device::wait_for_stream();
      if (std::ranges::count(seen, guard_byte) != guard_bytes) damaged_ = true;
    }
  }

  std::mutex mutex_;
  std::map<std::byte*, Entry> entries_;
  u64 held_ = 0;
  u64 peak_ = 0;
  std::atomic<bool> damaged_ = false;
};

}  // namespace

std::shared_ptr<Allocator> guarded_allocator() { return std::make_shared<GuardedAllocator>(); }

}  // namespace tally
