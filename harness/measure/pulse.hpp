#pragma once

#include <functional>
#include <string_view>

namespace tally {

// Called before each step that could crash or hang, with words for it. It restarts the time limit.
using Pulse = std::function<void(std::string_view step)>;

}  // namespace tally
