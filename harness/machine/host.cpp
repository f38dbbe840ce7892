#include "harness/machine/host.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fstream>

#include "harness/api/parallel.hpp"

namespace tally::host {
namespace {

namespace fs = std::filesystem;

// What follows `key` and its separator on the first line that starts with it.
std::optional<std::string> field(const fs::path& file, const std::string& key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  }
  return std::nullopt;
}

u64 number_field(const fs::path& file, const std::string& key) {
  return std::strtoull(field(file, key).value_or("").c_str(), nullptr, 10);
}

// The numbers at the start of a file. "max" and -1 mean no limit, and give no number.
std::vector<u64> numbers(const fs::path& file) {
  std::ifstream in(file);
  std::vector<u64> found;
  for (i64 value = 0; in >> value && value >= 0;) found.push_back(value);
  return found;
}

void apply_group_limits(GroupLimits& limits, const fs::path& group) {
  std::vector<u64> quota = numbers(group / "cpu.max");
  for (const char* file : {"cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    for (const u64 value : numbers(group / file)) quota.push_back(value);
  }
  if (quota.size() == 2 && quota[1] != 0) {
    // Rounded down, because one thread over the quota gets all of them throttled.
    const int threads = static_cast<int>(std::clamp<u64>(quota[0] / quota[1], 1, INT_MAX));
    limits.threads = std::min(limits.threads.value_or(threads), threads);
  }

  for (const bool version_1 : {false, true}) {
    const std::vector<u64> limit = numbers(group / (version_1 ? "memory.limit_in_bytes" : "memory.max"));
    const std::vector<u64> usage = numbers(group / (version_1 ? "memory.usage_in_bytes" : "memory.current"));
    if (limit.empty() || usage.empty()) continue;
    // The page cache counts as usage, but an allocation evicts it.
    u64 room = limit[0];
    for (const std::string cache : {"inactive_file ", "active_file "})
      room += number_field(group / "memory.stat", version_1 ? "total_" + cache : cache);
    const u64 free_bytes = room - std::min(room, usage[0]);
    limits.free_bytes = std::min(limits.free_bytes.value_or(free_bytes), free_bytes);
  }
}

}  // namespace

GroupLimits group_limits(const fs::path& membership, const fs::path& root) {
  GroupLimits limits;
  std::ifstream in(membership);
  // Each line is hierarchy:controllers:path, and version 2 names no controllers.
  for (std::string line; std::getline(in, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const auto has = [&](const char* name) {
      return ("," + controllers + ",").find(name) != std::string::npos;
    };
    if (!controllers.empty() && !has(",cpu,") && !has(",memory,")) continue;
    fs::path group = root / controllers;
    apply_group_limits(limits, group);
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path())
      apply_group_limits(limits, group /= part);
  }
  return limits;
}

std::string cpu_model() {
  if (const auto name = field("/proc/cpuinfo", "model name")) return *name;
  return "CPU part " + field("/proc/cpuinfo", "CPU part").value_or("unknown");  // Arm gives no name
}

std::vector<std::string> numa_nodes() {
  std::vector<std::string> nodes;
  while (const auto cpus =
             field("/sys/devices/system/node/node" + std::to_string(nodes.size()) + "/cpulist", "")) {
    nodes.push_back(*cpus);
  }
  return nodes;
}

u64 available_memory() {
  u64 bytes = number_field("/proc/meminfo", "MemAvailable") * 1024;
  bytes = std::min(bytes, group_limits().free_bytes.value_or(bytes));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const u64 mapped = number_field("/proc/self/status", "VmSize") * 1024;
    bytes = std::min<u64>(bytes, limit.rlim_cur - std::min<u64>(limit.rlim_cur, mapped));
  }
  return bytes;
}

Unavailable allocation_failure() {
  return Unavailable(std::string(OutOfMemory::opening) + "host memory: needs more than the " +
                     format_bytes(available_memory()) + " available");
}

}  // namespace tally::host

int tally::available_threads() {
  // OpenMP reports the affinity mask that the process started with, even if OMP_PROC_BIND has narrowed it.
  static const int threads = [] {
    const int allowed = std::min(omp_get_num_procs(), omp_get_thread_limit());
    return std::min(allowed, host::group_limits().threads.value_or(allowed));
  }();
  return threads;
}
