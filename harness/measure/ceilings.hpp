// Ceilings: the bandwidth that this machine reaches when it only moves the bytes.
#pragma once

#include <map>
#include <string>

#include "harness/api/buffer.hpp"
#include "harness/measure/heartbeat.hpp"

namespace tally {

// The least memory on which a run measures its host ceilings. Only the tests' own program lowers it.
inline u64 least_ceiling_bytes = u64{64} << 20;

// Bytes per second, by name. Each is the best median of several loops; one that cannot be measured
// is left out with a warning. Host memory and the file are read at `host_bytes`.
std::map<std::string, double> measure_ceilings(u64 host_bytes, bool with_device, const Heartbeat& heartbeat);

// A quick upper estimate of `host_read` or `device_read`. Throws OutOfMemory.
double measure_read_limit(Space space);

// False if the limit is unknown (0), or if the input is too small for its rate to mean anything.
inline bool exceeds_limit(u64 bytes, double rate, double limit) {
  return bytes >= u64{4} << 20 && limit != 0 && rate > limit;
}

}  // namespace tally
