// Finds the user's Python, and embeds it. The program is not linked with it, and needs none of its headers.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::python {

struct Interpreter {
  std::string executable;
  std::string library;  // its libpython
};

// What tally_variant/describe.py says of the interpreter and of these files, none of which it runs. The
// interpreter is $TALLY_PYTHON, or python3. Throws Unavailable.
nlohmann::json describe(const std::vector<std::filesystem::path>& files);

// `handle` in tally_variant/bridge.py. The reply lasts until the next request.
using Bridge = const char* (*)(const void* instance, const char* verb, const char* details);

// Starts the interpreter in this process, once. Any thread may then call the bridge. Throws Unavailable.
Bridge start(const Interpreter& interpreter);

}  // namespace tally::python
