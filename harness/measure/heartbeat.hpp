#pragma once

#include <functional>
#include <string_view>

namespace tally {

// A worker calls this, with a description, before each step that could crash or hang. It restarts the
// timeout.
using Heartbeat = std::function<void(std::string_view step)>;

}  // namespace tally
