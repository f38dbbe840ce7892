// What the host is, and how much of it this process may use.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally::host {

std::string cpu_model();
std::vector<std::string> numa_nodes();  // each node's CPU list

// Bytes that can still be allocated and touched, within the container's and the process's limits.
u64 available_memory();

// What to throw in place of std::bad_alloc, which does not say how much was wanted.
Unavailable allocation_failure();

// The tightest limits of a control group (version 1 or 2) and of the groups above it.
struct GroupLimits {
  std::optional<int> threads;
  std::optional<u64> free_bytes;
};
GroupLimits group_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                         const std::filesystem::path& root = "/sys/fs/cgroup");

}  // namespace tally::host
