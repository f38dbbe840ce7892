#include "harness/machine/temporary_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally {
namespace {

[[noreturn]] void fail(const std::string& what) {
  throw Unavailable("cannot " + what +
                    " a temporary file (TMPDIR names its folder): " + std::strerror(errno));
}

}  // namespace

TemporaryFile::TemporaryFile(Span<const std::byte> bytes) {
  const char* const folder = std::getenv("TMPDIR");
  std::string path = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  // Not every file system supports O_TMPFILE.
  file_ = Descriptor(open(path.c_str(), O_TMPFILE | O_RDWR, 0600));
  if (!file_) {
    path += "/tally-XXXXXX";
    file_ = Descriptor(mkstemp(path.data()));
    if (!file_ || unlink(path.c_str()) != 0) fail("make");
  }
  append(bytes);
}

void TemporaryFile::append(Span<const std::byte> bytes) {
  size_ += bytes.size();
  if (!file_.write_all({reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
    fail("write " + format_bytes(size_) + " to");
}

void TemporaryFile::overwrite(u64 offset, Span<const std::byte> bytes) const {
  if (pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
      static_cast<ssize_t>(bytes.size()))
    fail("write to");
}

u64 TemporaryFile::cached_pages() const {
  std::vector<unsigned char> pages(ceil_div(size_, sysconf(_SC_PAGESIZE)));
  void* const mapped = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (mapped == MAP_FAILED) fail("map");
  const int status = mincore(mapped, size_, pages.data());
  munmap(mapped, size_);
  if (status != 0) fail("see what is cached of");
  return std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; });
}

void TemporaryFile::drop_from_cache() const {
  if (size_ == 0) return;
  // ZFS caches outside the page cache, so nothing here could show that the file has left memory.
  constexpr auto zfs = 0x2FC12FC1;
  struct statfs system{};
  if (fstatfs(file_.get(), &system) == 0 && system.f_type == zfs)
    throw Unavailable("the temporary file may stay in ZFS's own cache; set TMPDIR to another file system");
  if (fdatasync(file_.get()) != 0) fail("flush");  // dirty pages cannot be evicted
  // Read-ahead that is still running locks its pages for a moment, so this retries.
  for (std::chrono::milliseconds pause(1); pause.count() < 200; pause *= 2) {
    posix_fadvise(file_.get(), 0, 0, POSIX_FADV_DONTNEED);  // only advice, so the effect is checked
    if (cached_pages() == 0) return;
    std::this_thread::sleep_for(pause);
  }
  throw Unavailable("the temporary file stays cached; set TMPDIR to a folder on a disk");
}

}  // namespace tally
