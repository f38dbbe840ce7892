#pragma once

#include <chrono>

namespace tally {

// Wall time since construction.
class Stopwatch {
 public:
  double ns() const { return std::chrono::duration<double, std::nano>(Clock::now() - start_).count(); }
  double seconds() const { return ns() * 1e-9; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace tally
