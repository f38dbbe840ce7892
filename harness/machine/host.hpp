// The host's hardware, and how much of it this process may use.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/api/errors.hpp"
#include "harness/api/host_memory.hpp"

namespace tally::host {

std::string cpu_model();
std::vector<std::string> numa_nodes();  // each node's CPU list

// A replacement for std::bad_alloc that says how much memory is available.
Unavailable allocation_failure();

// The tightest limits of the process's cgroup (version 1 or 2) and its ancestors.
struct GroupLimits {
  std::optional<int> threads;
  std::optional<u64> free_bytes;
};
GroupLimits group_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                         const std::filesystem::path& root = "/sys/fs/cgroup");

}  // namespace tally::host
