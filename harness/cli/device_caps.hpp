// A setting for tests, which makes a large GPU stand in for a small one.
#pragma once

namespace tally::cli {

// From TALLY_CAP_SHARED_MEMORY and TALLY_CAP_DEVICE_MEMORY. Throws InputError.
void apply_device_caps();

}  // namespace tally::cli
