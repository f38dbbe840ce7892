#include "harness/api/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace tally {

void parallel_for(u64 count, u64 step, const std::function<void(u64, u64)>& work) {
  const u64 pieces = ceil_div(count, step);
  std::atomic<u64> next = 0;
  const auto drain = [&] {
    for (u64 piece = next++; piece < pieces; piece = next++) {
      work(piece * step, std::min(count, (piece + 1) * step));
    }
  };
  std::vector<std::future<void>> others;
  for (u64 i = 1; i < std::min<u64>(pieces, available_threads()); ++i) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, drain));
  }
  drain();
  for (auto& other : others) other.get();
}

}  // namespace tally
