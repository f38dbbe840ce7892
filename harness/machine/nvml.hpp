// What only the driver's management library knows of the open device. The library is loaded at
// run time, and where it is missing these know nothing.
#pragma once

#include <optional>
#include <string>

namespace tally::nvml {

std::optional<std::string> driver_version();
bool mig_enabled();
std::optional<unsigned> sm_clock_mhz();
bool throttled();  // by power or heat, at this moment

}  // namespace tally::nvml
