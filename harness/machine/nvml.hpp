// Facts about the open device that only NVML has. NVML is loaded at run time; without it these return
// nothing, or false.
#pragma once

#include <optional>
#include <string>

namespace tally::nvml {

std::optional<std::string> driver_version();
bool mig_enabled();
std::optional<unsigned> sm_clock_mhz();
bool throttled();  // by power or heat, at this moment

}  // namespace tally::nvml
