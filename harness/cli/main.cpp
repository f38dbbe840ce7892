#include <csignal>
#include <cstdint>

#include "harness/api/errors.hpp"
#include "harness/cli/command_line.hpp"
#include "harness/cli/device_caps.hpp"

// Highway's shared library calls this as it loads, for a benchmark tool that nothing here uses. Its own
// version takes 4 ms, which is half of a short command.
namespace hwy::platform {
[[gnu::weak]] std::uint64_t TimerResolution() { return 1; }  // NOLINT(readability-identifier-naming)
}  // namespace hwy::platform

int main(int count, char** words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an error that names the file
  try {
    tally::cli::apply_device_caps();
    return tally::cli::run({words, words + count});
  } catch (const std::exception&) {
    const auto [message, code] = tally::cli::current_failure();
    tally::note("tally: " + message);
    return code;
  }
}
