// What the program was built from. The build generates the definition.
#pragma once

#include <map>
#include <string>

namespace tally {

struct BuildInfo {
  std::string version;
  std::string commit;  // empty outside a git checkout
  bool dirty = false;
  std::map<std::string, std::string> compilers;
  std::map<std::string, std::string> libraries;
  std::map<std::string, std::string> source_hashes;  // by problem
};

const BuildInfo& build_info();

}  // namespace tally
