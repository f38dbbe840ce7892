// Readers of files and pipes.

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "harness/api/errors.hpp"
#include "harness/api/readers.hpp"
#include "harness/machine/input_file.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/temporary_file.hpp"

namespace tally {
namespace {

// A file up to this size is read at once and to its real end, because files under /proc and /sys report a
// wrong size.
constexpr u64 short_file_bytes = u64{1} << 20;

[[noreturn]] void fail(const std::string& name) {
  throw InputError("cannot read " + name + ": " + std::strerror(errno));
}

std::string path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

class MemoryReader final : public Reader {
 public:
  MemoryReader(std::string name, std::string bytes) : Reader(std::move(name)), bytes_(std::move(bytes)) {}

  std::optional<u64> size() const override { return bytes_.size(); }
  u64 read(u64 offset, Span<std::byte> to) override {
    return bytes_.copy(reinterpret_cast<char*>(to.data()), to.size(), std::min<u64>(offset, bytes_.size()));
  }

 private:
  std::string bytes_;
};

class FileReader final : public Reader {
 public:
  FileReader(const std::string& path, const std::string& name) : Reader(name), file_(path, name) {}

  std::optional<u64> size() const override { return file_.size(); }
  u64 read(u64 offset, Span<std::byte> to) override {
    to = to.slice(0, file_.size() - std::min(offset, file_.size()));
    file_.read(offset, to);
    return to.size();
  }
  // The path goes through the descriptor, since the file may be renamed or replaced.
  std::optional<Stored> stored() const override { return Stored{path_of(file_.descriptor())}; }

 private:
  InputFile file_;
};

class PipeReader final : public Reader {
 public:
  PipeReader(std::string name, Descriptor file) : Reader(std::move(name)), file_(std::move(file)) {
    constexpr int pipe_bytes = 1 << 20;
    fcntl(file_.get(), F_SETPIPE_SZ, pipe_bytes);  // only a hint: a longer pipe wakes both ends less often
  }

  std::optional<u64> size() const override { return std::nullopt; }

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    constexpr double patience_ms = 50;
    const Stopwatch watch;
    u64 done = 0;
    while (done < to.size() && !ended_) {
      const double left_ms = patience_ms - watch.ns() / 1e6;
      pollfd waiting{file_.get(), POLLIN, 0};
      if (done != 0 && left_ms <= 0) break;
      if (poll(&waiting, 1, done == 0 ? -1 : static_cast<int>(left_ms)) == 0) break;
      const ssize_t count = ::read(file_.get(), &to[done], to.size() - done);
      if (count < 0 && errno != EINTR && errno != EAGAIN) fail(name());
      ended_ = count == 0;  // remembered, or a terminal would need a second Ctrl-D
      done += std::max<ssize_t>(count, 0);
    }
    return done;
  }

 private:
  Descriptor file_;
  bool ended_ = false;
};

// Returns null if the input is long. `reader` then still delivers all of it.
SharedReader in_memory_if_short(SharedReader& reader, u64 likely_bytes) {
  for (const u64 limit : {likely_bytes, short_file_bytes}) {
    std::string head = peek(reader, limit + 1);
    if (head.size() <= limit) return std::make_shared<MemoryReader>(reader->name(), std::move(head));
  }
  return nullptr;
}

}  // namespace

SharedReader open_file(const std::string& path) {
  const bool piped = path == "-";
  const std::string name = piped ? "standard input" : printable(path);
  Descriptor file(piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) fail(name);
  const bool regular = S_ISREG(status.st_mode);
  const u64 size = status.st_size;
  if (regular && size > short_file_bytes) {
    // Standard input may be positioned in the middle of a file, or be a file that this user cannot reopen.
    const off_t position = lseek(file.get(), 0, SEEK_CUR);
    if (position >= 0 && access(path_of(file.get()).c_str(), R_OK) == 0)
      return part_of(std::make_shared<FileReader>(path_of(file.get()), name), position);
  }
  SharedReader reader = std::make_shared<PipeReader>(name, std::move(file));
  const SharedReader whole = regular && size <= short_file_bytes ? in_memory_if_short(reader, size) : nullptr;
  return whole ? whole : reader;
}

SharedReader with_size(SharedReader reader) {
  if (reader->size()) return reader;
  if (SharedReader whole = in_memory_if_short(reader, 0)) return whole;
  TemporaryFile copy({});
  std::vector<std::byte> stretch(short_file_bytes);
  for (u64 offset = 0, got = 1; got != 0; offset += got) {
    got = reader->read(offset, {stretch.data(), stretch.size()});
    copy.append({stretch.data(), got});
  }
  return std::make_shared<FileReader>(copy.path(), reader->name());
}

}  // namespace tally
