#include "harness/api/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <cstdio>
#include <cstring>
#include <fstream>

#include "harness/api/errors.hpp"
#include "harness/machine/descriptor.hpp"
#include "harness/machine/draft.hpp"

namespace tally {

namespace fs = std::filesystem;

namespace {

// Gives `file` the owner, mode and ACL of `model`, plus `owners_rights`. Failures are ignored: the file then
// stays private, or is on a file system without permissions.
void copy_permissions(const fs::path& model, const Descriptor& file, mode_t owners_rights) {
  struct stat old{};
  if (stat(model.c_str(), &old) != 0) return;
  constexpr auto acl = "system.posix_acl_access";
  std::string entries(std::size_t{1} << 16, '\0');
  const ssize_t length = getxattr(model.c_str(), acl, entries.data(), entries.size());
  fremovexattr(file.get(), acl);  // it may have inherited the folder's default ACL
  // Only root can change the owner. If the group cannot be kept, its rights must not go to another group.
  const bool same_group =
      (fchown(file.get(), old.st_uid, old.st_gid) == 0 || fchown(file.get(), geteuid(), old.st_gid) == 0) &&
      (length <= 0 || fsetxattr(file.get(), acl, entries.data(), length, 0) == 0);
  fchmod(file.get(), (old.st_mode & (same_group ? 0777 : 0707)) | owners_rights);
}

}  // namespace

void throw_write_error(const fs::path& path) {
  const std::string cause = std::strerror(errno);
  throw InputError("cannot write " + printable(path.string()) + ": " + cause);
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write,
                  const fs::path& like) {
  const auto write_to = [&](const fs::path& where) {
    std::ofstream out(where, std::ios::binary);
    if (out) write(out);
    if (!out || !out.flush()) throw_write_error(path);
  };
  std::error_code ignored;
  const bool exists = fs::exists(path, ignored);
  if (exists && !fs::is_regular_file(path, ignored)) return write_to(path);

  const fs::path target = exists ? fs::canonical(path) : path;  // a symbolic link is followed, not replaced
  const fs::path draft = draft_of(target);
  const fs::path& model = exists ? target : like;
  const bool has_model = fs::exists(model, ignored);
  unlink(draft.c_str());  // a leftover draft would keep its old permissions
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : 0666));
  if (!file) throw_write_error(path);
  try {
    write_to(draft);
    if (has_model) copy_permissions(model, file, exists ? 0 : S_IWUSR);
    if (fsync(file.get()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) throw_write_error(path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
  // Syncing the folder makes the rename survive a power cut. Not every file system supports it.
  const fs::path parent = target.has_parent_path() ? target.parent_path() : ".";
  if (const Descriptor folder(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); folder)
    fsync(folder.get());
}

}  // namespace tally
