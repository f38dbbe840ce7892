// The fastest that this machine moves bytes without doing anything with them.
#pragma once

#include <map>
#include <string>

#include "harness/api/buffer.hpp"
#include "harness/measure/pulse.hpp"

namespace tally {

// Bytes per second, by name. Each is the best median of several loops; one that cannot be measured
// is left out with a warning. Host memory and the file are read at `host_bytes`.
std::map<std::string, double> measure_ceilings(u64 host_bytes, bool with_device, const Pulse& pulse);

// A quick reading of the most that `host_read` or `device_read` could be. Throws OutOfMemory.
double measure_read_limit(Space space);

// Whether a rate is past a limit that is known, on an input long enough for its time to tell.
inline bool overtakes(u64 bytes, double rate, double limit) {
  return bytes >= u64{4} << 20 && limit != 0 && rate > limit;
}

}  // namespace tally
