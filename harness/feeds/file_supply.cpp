// The four ways to read a file.

#include <algorithm>
#include <cstring>
#include <fstream>
#include <optional>

#include "harness/api/readers.hpp"
#include "harness/api/shares.hpp"
#include "harness/feeds/supply.hpp"
#include "harness/machine/mapping.hpp"

namespace tally {
namespace {

struct OpenFile {
  OpenFile(const Problem& problem, const FileOrder& order)
      : file(order.path, order.name),
        first_byte(order.first_byte),
        file_items(std::min(order.most_items, (file.size() - first_byte) / problem.item_bytes())) {
    if (file_items != order.most_items)
      check_whole_items(order.name, file.size() - first_byte, problem.item_bytes());
  }

  InputFile file;
  u64 first_byte;
  u64 file_items;
};

class FileSupply : public Supply {
 public:
  FileSupply(const Problem& problem, u64 items, int threads)
      : problem_(problem), item_bytes_(problem.item_bytes()), items_(items), threads_(threads) {}

  u64 items() const final { return items_; }
  u64 bytes_per_item() const final { return item_bytes_; }
  int threads() const final { return threads_; }

 protected:
  const Problem& problem_;
  u64 item_bytes_;
  u64 items_;
  int threads_;
};

// Reads into a buffer: its own on the host, and the ring's slots for the device.
class CopyingSupply : public FileSupply {
 public:
  CopyingSupply(const Problem& problem, u64 items, int threads, bool cached)
      : FileSupply(problem, items, threads),
        cached_(cached),
        buffer_(Space::host, std::min(items_ * item_bytes_, longest_window_bytes)) {}

  // From the page cache, what a thread reads is still in its core's cache when the variant gets to it.
  // A disk wants long windows, since its queue drains at the end of each.
  u64 best_window_bytes() const final { return cached_ ? (u64{512} << 10) * threads_ : longest_window_bytes; }

  AnyInput fetch(u64 first, u64 last) final {
    const Span<std::byte> room = buffer_.bytes().slice(0, (last - first) * item_bytes_);
    share_out(room.size(), threads_, [&](Shares& shares) {
      while (const auto stretch = shares.next())
        read(first * item_bytes_ + stretch->first, room.slice(stretch->first, stretch->last));
    });
    return problem_.from_bytes(room);
  }

  AnyInput send(u64 first, u64 last, Ring& ring, Span<std::byte> window) final {
    const Span<std::byte> room = window.slice(0, (last - first) * item_bytes_);
    ring.upload(room, [&](u64 offset, Span<std::byte> slot) { read(first * item_bytes_ + offset, slot); });
    return problem_.from_bytes(room);
  }

 private:
  virtual void read(u64 offset, Span<std::byte> to) = 0;

  bool cached_;
  Block buffer_;
};

class ByChars final : OpenFile, public CopyingSupply {
 public:
  ByChars(const Problem& problem, const FileOrder& order)
      : OpenFile(problem, order),
        CopyingSupply(problem, file_items, 1, order.cached),
        stream_(order.path, std::ios::binary) {
    stream_ >> std::noskipws;
  }

 private:
  void read(u64 offset, Span<std::byte> to) override {
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(first_byte + offset));
    for (u64 i = 0; i < to.size(); ++i) {
      char character = 0;
      if (!(stream_ >> character)) file.fail_at(first_byte + offset + i, EIO);
      to[i] = static_cast<std::byte>(character);
    }
  }

  std::ifstream stream_;
};

class ByBlocks final : OpenFile, public CopyingSupply {
 public:
  ByBlocks(const Problem& problem, const FileOrder& order)
      : OpenFile(problem, order), CopyingSupply(problem, file_items, 1, order.cached) {}

 private:
  void read(u64 offset, Span<std::byte> to) override {
    constexpr u64 block = 4096;
    for (u64 done = 0; done < to.size(); done += block)
      file.read(first_byte + offset + done, to.slice(done, done + block));
  }
};

class InParallel final : OpenFile, public CopyingSupply {
 public:
  InParallel(const Problem& problem, const FileOrder& order)
      : OpenFile(problem, order), CopyingSupply(problem, file_items, order.threads, order.cached) {}

 private:
  void read(u64 offset, Span<std::byte> to) override { file.read(first_byte + offset, to); }
};

class ByReader final : public CopyingSupply {
 public:
  ByReader(const Problem& problem, Reader& reader, int threads, bool cached)
      : CopyingSupply(problem, reader.size().value_or(0) / problem.item_bytes(), threads, cached),
        reader_(reader) {}

 private:
  void read(u64 offset, Span<std::byte> to) override { reader_.read(offset, to); }

  Reader& reader_;
};

class ByMapping final : OpenFile, public FileSupply {
 public:
  ByMapping(const Problem& problem, const FileOrder& order)
      : OpenFile(problem, order), FileSupply(problem, file_items, order.threads) {}

  AnyInput fetch(u64 first, u64 last) override { return problem_.from_bytes(map(first, last)); }

  void confirm() override {
    mapping_->check();
    mapping_.reset();
  }

  AnyInput send(u64 first, u64 last, Ring& ring, Span<std::byte> window) override {
    const Span<const std::byte> mapped = map(first, last);
    const Span<std::byte> room = window.slice(0, mapped.size());
    ring.upload(room, [&](u64 offset, Span<std::byte> slot) {
      std::memcpy(slot.data(), &mapped[offset], slot.size());
    });
    confirm();
    return problem_.from_bytes(room);
  }

 private:
  Span<const std::byte> map(u64 first, u64 last) {
    if (mapping_) confirm();
    return mapping_.emplace(file, first_byte + first * item_bytes_, first_byte + last * item_bytes_).bytes();
  }

  std::optional<Mapping> mapping_;
};

}  // namespace

std::unique_ptr<Supply> file_supply(const Problem& problem, const FileOrder& order) {
  if (order.reading == Reading::chars) return std::make_unique<ByChars>(problem, order);
  if (order.reading == Reading::blocks) return std::make_unique<ByBlocks>(problem, order);
  if (order.reading == Reading::mapped) return std::make_unique<ByMapping>(problem, order);
  return std::make_unique<InParallel>(problem, order);
}

std::unique_ptr<Supply> reader_supply(const Problem& problem, Reader& reader, int threads, bool cached) {
  return std::make_unique<ByReader>(problem, reader, threads, cached);
}

}  // namespace tally
