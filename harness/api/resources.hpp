// All that a variant may ask of the machine: memory, threads, device limits and its tuning.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "harness/api/buffer.hpp"

namespace tally {

using Tuning = std::map<std::string, i64>;

struct DeviceLimits {
  u32 multiprocessors = 0;
  u64 shared_bytes = 0;       // the most that one block can ask for
  u64 texture_elements = 0;   // the most in one linear texture
  u64 texture_alignment = 0;  // bytes
};

class Resources {
 public:
  explicit Resources(Space space = Space::host, int threads = 1, Tuning tuning = {});

  // Poisoned memory where the variant computes, or in another space. Throws OutOfMemory.
  template <class T>
  Buffer<T> buffer(u64 count) {
    return buffer<T>(count, space_);
  }
  template <class T>
  Buffer<T> buffer(u64 count, Space space) {
    return Buffer<T>(Memory(ledger_, space, bytes_of<T>(count)));
  }

  int threads() const { return threads_; }
  i64 tuning(const std::string& name) const;
  const DeviceLimits& device() const;

  // For the harness: the most bytes held at once, and whether anything wrote beside a buffer.
  u64 peak_bytes() const;
  bool guards_intact() const;

 private:
  std::shared_ptr<Ledger> ledger_;
  Space space_;
  int threads_;
  Tuning tuning_;
};

}  // namespace tally
