#pragma once

#include <filesystem>

namespace tally {

// Where replace_file() writes before it renames, and so what a kill may leave behind.
inline std::filesystem::path draft_of(const std::filesystem::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".draft");
}

}  // namespace tally
