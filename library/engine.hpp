// Where a context or a table computes: plain memory, with no guards and no poison, and the lock and stream
// order that serialise its calls. This class is the CPU, and device.cu derives the GPU from it.
#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "harness/api/variant.hpp"
#include "library/arguments.hpp"

namespace tally::library {

class Engine : public Allocator, public std::enable_shared_from_this<Engine> {
 public:
  explicit Engine(int threads, Space space = Space::host) : threads_(threads), space_(space) {}

  int threads() const { return threads_; }
  Space space() const { return space_; }
  Resources resources(Space space, Tuning tuning = {}) {
    return Resources(space, threads_, std::move(tuning), shared_from_this());
  }

  // Calls `work()` when no other thread is in a call.
  template <class Work>
  void locked(const Work& work) {
    const std::scoped_lock lock(mutex_);
    require_current();
    work();
  }

  // The same, and what it queues on `stream` follows the work of all earlier calls, whatever their streams. A
  // champion has only one set of scratch arrays.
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
    // A kernel that touched such an array would ruin the caller's whole CUDA context.
    if (count != 0 && !holds(checked.data(), checked.size_bytes()))
      throw InputError(std::string(name) + " is not in the memory of the current device");
    return checked;
  }
  // The same as a champion's output, of which a champion assumes only that it is aligned to its element.
  template <class T>
  Buffer<T> output(const char* name, void* data, u64 count) const {
    const Span<T> checked = array<T>(name, data, count);
    return Buffer<T>(Memory(space(), {reinterpret_cast<std::byte*>(checked.data()), checked.size_bytes()}));
  }

  // The champion of a problem, with its standard tuning, and ready for any stream.
  std::unique_ptr<Instance> construct(std::string_view problem, const AnySetup& setup, u64 capacity);

  // All that has been allocated, whether or not it has been released since.
  u64 allocated_bytes() const { return allocated_bytes_; }

  // During a call that is being captured, a token that lasts as long as the graph; otherwise null.
  const std::shared_ptr<void>& graph() const { return graph_; }
  void refuse_capture(const char* call) const {
    if (graph_) throw Unavailable(std::string(call) + " cannot be captured into a graph");
  }

  // Throws InputError if another device is current.
  virtual void require_current() const {}
  // A copy to host memory has arrived when it returns.
  virtual void queue_copy(void* to, Span<const std::byte> from, Stream stream) const;
  // A plain cudaMemcpy can return before its bytes arrive, and a non-blocking stream would not wait for them.
  virtual void wait_for_uploads() const {}
  // Returns once no queued work can touch a champion's memory.
  virtual void wait() const noexcept {}

  Span<std::byte> allocate(Space space, u64 bytes) override;
  void release(Space space, Span<std::byte> block) noexcept override;
  void copy(Space space, std::byte* to, Span<const std::byte> from) override;
  const DeviceLimits& device_limits() const override { return limits_; }

 protected:
  DeviceLimits limits_;
  std::atomic<u64> allocated_bytes_ = 0;
  std::shared_ptr<void> graph_;

 private:
  // A call's work goes between these two. Neither waits on the host.
  virtual void begin(Stream stream) {
    if (stream != nullptr) throw InputError("stream must be null on the CPU");
  }
  virtual void end(Stream) {}
  virtual bool holds(const void* /*first*/, u64 /*bytes*/) const { return true; }

  int threads_;
  Space space_;
  std::mutex mutex_;
};

// For the caller's current device. Throws a Failure with the cause if there is no usable GPU.
std::shared_ptr<Engine> open_gpu();

}  // namespace tally::library
