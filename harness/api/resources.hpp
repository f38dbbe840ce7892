// All that a variant may ask of the machine: memory, threads, device limits and its tuning.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "harness/api/buffer.hpp"

namespace tally {

using Tuning = std::map<std::string, i64>;

// The harness's allocator, which poisons fresh memory and puts guard bytes at both ends of it.
std::shared_ptr<Allocator> guarded_allocator();

class Resources {
 public:
  explicit Resources(Space space = Space::host, int threads = 1, Tuning tuning = {},
                     std::shared_ptr<Allocator> allocator = guarded_allocator())
      : allocator_(std::move(allocator)), space_(space), threads_(threads), tuning_(std::move(tuning)) {}

  // Uninitialised memory where the variant computes, or in another space. Throws OutOfMemory.
  template <class T>
  Buffer<T> buffer(u64 count) {
    return buffer<T>(count, space_);
  }
  template <class T>
  Buffer<T> buffer(u64 count, Space space) {
    return Buffer<T>(Memory(allocator_, space, bytes_of<T>(count)));
  }

  int threads() const { return threads_; }
  i64 tuning(const std::string& name) const {
    if (!tuning_.contains(name)) throw std::logic_error("the variant declares no tunable named " + name);
    return tuning_.at(name);
  }
  const DeviceLimits& device() const { return allocator_->device_limits(); }

  // For the harness: the most bytes held at once, and whether anything wrote beside a buffer.
  u64 peak_bytes() const { return allocator_->peak_bytes(); }
  bool guards_intact() const { return allocator_->guards_intact(); }

 private:
  std::shared_ptr<Allocator> allocator_;
  Space space_;
  int threads_;
  Tuning tuning_;
};

}  // namespace tally
