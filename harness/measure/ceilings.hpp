// The fastest that this machine moves bytes without doing anything with them.
#pragma once

#include <map>
#include <string>

#include "harness/api/types.hpp"
#include "harness/measure/pulse.hpp"

namespace tally {

// Bytes per second, by name. Each is the best median of several loops; one that cannot be measured
// is left out with a warning. Host memory and the file are read at `host_bytes`.
std::map<std::string, double> measure_ceilings(u64 host_bytes, bool with_device, const Pulse& pulse);

}  // namespace tally
