// Where a context or a table computes, and the lock and stream order that serialise its calls.
#pragma once

#include <mutex>
#include <string_view>

#include "harness/api/variant.hpp"
#include "library/arguments.hpp"
#include "library/device.hpp"
#include "library/plain_allocator.hpp"

namespace tally::library {

class Engine {
 public:
  // For CUDA it opens the current device.
  Engine(Backend backend, int threads);

  Backend backend() const { return backend_; }
  Space space() const { return queue_ ? Space::device : Space::host; }
  int threads() const { return threads_; }

  // Throws InputError if another device is current.
  void require_current() const;

  // Calls `work()` when no other thread is in a call.
  template <class Work>
  void locked(const Work& work) {
    const std::scoped_lock lock(mutex_);
    require_current();
    work();
  }

  // The same, and what it queues on `stream` follows the work of all earlier calls.
  template <class Work>
  void run(Stream stream, const Work& work) {
    locked([&] {
      begin(stream);
      try {
        work();
      } catch (...) {
        end(stream);  // some of it may be queued
        throw;
      }
      end(stream);
    });
  }

  // An argument that must be where the engine computes. Throws InputError.
  template <class T>
  Span<T> array(const char* name, Address<T> data, u64 count) const {
    const Span<T> checked = checked_array<T>(name, data, count);
    require_on_device(name, checked.data(), checked.size_bytes());
    return checked;
  }
  // The same as a champion's output, of which a champion assumes only that it is aligned to its element.
  template <class T>
  Buffer<T> output(const char* name, void* data, u64 count) const {
    const Span<T> checked = array<T>(name, data, count);
    return Buffer<T>(Memory(space(), {reinterpret_cast<std::byte*>(checked.data()), checked.size_bytes()}));
  }

  void copy(void* to, const Memory& from, Stream stream) const;

  // The champion of a problem, with its standard tuning, and ready for any stream.
  std::unique_ptr<Instance> construct(std::string_view problem, const AnySetup& setup, u64 capacity) const;
  // Returns once no queued work can touch a champion's memory.
  void wait() const noexcept;

 private:
  void begin(Stream stream);
  void end(Stream stream);
  void require_on_device(const char* name, const void* first, u64 bytes) const;

  Backend backend_;
  int threads_;
  std::unique_ptr<device::Queue> queue_;  // null on the CPU
  std::mutex mutex_;
};

}  // namespace tally::library
