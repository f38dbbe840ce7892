#include "harness/cli/device_caps.hpp"

#include <cstdlib>

#include "harness/machine/device.hpp"
#include "harness/matrix/values.hpp"

namespace tally::cli {
namespace {

void read_cap(const std::string& variable, u64 least, u64& cap) {
  const char* const text = std::getenv(variable.c_str());
  if (text == nullptr || *text == '\0') return;
  try {
    cap = parse_size(text);
    if (cap < least) throw InputError(excerpt(text) + " is under the least, " + format_bytes(least));
  } catch (const InputError& error) {
    throw InputError(variable + ": " + error.what());
  }
}

}  // namespace

void apply_device_caps() {
  device::Caps caps;
  // Every GPU gives a block 48 KiB, and kernels count on that.
  read_cap("TALLY_CAP_SHARED_MEMORY", u64{48} << 10, caps.shared_bytes);
  read_cap("TALLY_CAP_DEVICE_MEMORY", u64{1} << 20, caps.memory_bytes);
  device::cap(caps);
}

}  // namespace tally::cli
