#pragma once

#include <filesystem>

namespace tally {

// The folder `share` beside the program, which holds `matrices/<problem>` and `data`.
inline std::filesystem::path share_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "share";
}

}  // namespace tally
