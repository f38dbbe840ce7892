// Dynamic scheduling of a range of bytes over OpenMP's threads, for timed work. Thread i always starts with
// chunk i, so that two passes over a short input find it in the same core's cache. Later chunks go in
// ascending order to whichever thread is free, which evens out slow cores.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "harness/api/types.hpp"

namespace tally {

struct Stretch {
  u64 first;
  u64 last;
};

// Long enough to keep the prefetchers running, and short enough that the threads end together.
inline constexpr u64 longest_stretch = u64{1} << 20;

// One thread's source of chunks.
class Shares {
 public:
  struct Pool {
    u64 bytes;
    u64 step;
    std::atomic<u64> drawn = 0;
    std::atomic<bool> closed = false;
  };

  Shares(Pool& pool, int thread, int threads) : pool_(pool), thread_(thread), threads_(threads) {}

  int thread() const { return thread_; }
  std::optional<Stretch> next();
  // Early exit: no more chunks are handed out. All that are left lie above this thread's last.
  void close() { pool_.closed = true; }

 private:
  Pool& pool_;
  int thread_;
  int threads_;
  bool started_ = false;
};

// Calls `work` once on each of up to `threads` threads, and rethrows what it throws. A short input gets
// the calling thread alone, since waking the others would cost more than they save.
void share_out(u64 bytes, int threads, const std::function<void(Shares&)>& work,
               u64 longest = longest_stretch);

}  // namespace tally
