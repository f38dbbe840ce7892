#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "harness/api/errors.hpp"
#include "harness/cli/commands.hpp"
#include "harness/machine/device.hpp"

// Highway's shared library calls this when it loads, for a benchmark tool that is not used here. The original
// takes 4 ms, which is half the time of a short command.
namespace hwy::platform {
[[gnu::weak]] std::uint64_t TimerResolution() { return 1; }  // NOLINT(readability-identifier-naming)
}  // namespace hwy::platform

namespace tally {
namespace {

// Tests set these variables to make a large GPU stand in for a small one.
u64 device_cap(const std::string& variable, u64 least) {
  const char* const text = std::getenv(variable.c_str());
  if (text == nullptr || *text == '\0') return ~u64{0};
  try {
    const u64 cap = parse_size(text);
    if (cap < least) throw InputError(excerpt(text) + " is under the least, " + format_bytes(least));
    return cap;
  } catch (const InputError& error) {
    throw InputError(variable + ": " + error.what());
  }
}

}  // namespace
}  // namespace tally

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an error that names the file
  try {
    // Kernels rely on the 48 KiB of shared memory per block that every GPU has.
    tally::device::cap({tally::device_cap("TALLY_CAP_SHARED_MEMORY", 48 << 10),
                        tally::device_cap("TALLY_CAP_DEVICE_MEMORY", 1 << 20)});
    return tally::cli::run({words, words + count});
  } catch (const std::exception&) {
    const auto [message, code] = tally::cli::current_failure();
    tally::note("tally: " + message);
    return code;
  }
}
