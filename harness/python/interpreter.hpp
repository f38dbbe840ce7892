// Finds the user's Python, and embeds it. The program is not linked with it, and needs none of its headers.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tally::python {

// What tally_variant/describe.py says of the interpreter and of these files, none of which it runs. The
// interpreter is $TALLY_PYTHON, or python3. Throws Unavailable.
nlohmann::json describe(const std::vector<std::filesystem::path>& files);

// `handle` in tally_variant/bridge.py. The reply lasts until the next request.
using Bridge = const char* (*)(const void* instance, const char* verb, const char* details);

// Starts the interpreter that describe() found in this process, once. Any thread may then call the bridge.
// Throws Unavailable.
Bridge start();

}  // namespace tally::python
