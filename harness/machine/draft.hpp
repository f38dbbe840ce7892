#pragma once

#include <filesystem>

namespace tally {

// The temporary file that replace_file() writes and then renames. A killed process may leave it behind.
inline std::filesystem::path draft_of(const std::filesystem::path& path) {
  return path.parent_path() / ('.' + path.filename().string() + ".draft");
}

}  // namespace tally
