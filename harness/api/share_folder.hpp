#pragma once

#include <filesystem>

namespace tally {

// The folder that holds `matrices/<problem>` and `data`: `share` beside the program in a build folder or a
// bundle, and ../share/tallybench in an installation, wherever that has been moved.
inline std::filesystem::path share_folder() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path beside = folder / "share";
  const std::filesystem::path installed = folder.parent_path() / "share" / "tallybench";
  std::error_code unreadable;
  return !exists(beside / "matrices", unreadable) && exists(installed, unreadable) ? installed : beside;
}

}  // namespace tally
