// The files of a cgroup, separated by form feeds: /proc/self/cgroup first, and then those listed below.

#include "fuzz/target.hpp"
#include "harness/machine/host.hpp"

namespace tally::fuzz {
namespace {

void check(std::string_view input) {
  const std::string membership = take(input, '\f');
  // The kernel writes a few short lines, and paths must not leave the scratch folder.
  if (membership.size() > 4096 || membership.find("..") != std::string::npos) return;
  for (std::string_view lines = membership; !lines.empty();) {
    const std::string line = take(lines, '\n');
    if (line[line.find(':') + 1] == '/') return;
  }
  for (const char* file : {"cpu.max", "memory.max", "memory.current", "memory.stat", "cpu.cfs_quota_us",
                           "cpu.cfs_period_us", "memory.limit_in_bytes", "memory.usage_in_bytes"}) {
    scratch_file(file, take(input, '\f'));
  }
  const host::GroupLimits limits = host::group_limits(scratch_file("cgroup", membership), scratch_folder());
  require(limits.threads.value_or(1) >= 1, "a quota leaves no thread");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
