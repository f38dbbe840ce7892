#include "harness/api/replace_file.hpp"

#include <fcntl.h>

#include <cstdio>
#include <cstring>
#include <fstream>

#include "harness/api/errors.hpp"
#include "harness/machine/descriptor.hpp"
#include "harness/machine/draft.hpp"

namespace tally {

namespace fs = std::filesystem;

void throw_write_error(const fs::path& path) {
  const std::string cause = std::strerror(errno);
  throw InputError("cannot write " + printable(path.string()) + ": " + cause);
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& where) {
    std::ofstream out(where, std::ios::binary);
    if (out) write(out);
    if (!out || !out.flush()) throw_write_error(path);
  };
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (exists && !fs::is_regular_file(path, ignored)) return write_to(path);

  const fs::path target = exists ? fs::canonical(path) : path;  // a link stays a link
  const fs::path draft = draft_of(target);
  try {
    write_to(draft);
    const Descriptor written(open(draft.c_str(), O_WRONLY | O_CLOEXEC));
    if (!written || fsync(written.get()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0)
      throw_write_error(path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
  // So that the new name outlasts a power cut too. Not every file system can do this.
  const fs::path parent = target.has_parent_path() ? target.parent_path() : ".";
  if (const Descriptor folder(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); folder)
    fsync(folder.get());
}

}  // namespace tally
