#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace tally {

// An atomic write: to a temporary file that is then renamed, so that a failure or a kill leaves the
// old one whole. A device or a pipe is written directly. Throws InputError with the path and cause.
// It keeps the old file's permissions. If there is none, it takes those of the file `like`.
void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                  const std::filesystem::path& like = {});

// "cannot write <path>: <errno's text>"
[[noreturn]] void throw_write_error(const std::filesystem::path& path);

}  // namespace tally
