#include "harness/api/readers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/api/resources.hpp"

namespace tally {
namespace {

class Replay final : public Filter {
 public:
  Replay(SharedReader source, u64 kept) : Filter(std::move(source)), kept_(kept) {}

  u64 read(u64 offset, Span<std::byte> to) override {
    char* const chars = reinterpret_cast<char*>(to.data());
    if (offset < head_.size()) return head_.copy(chars, to.size(), offset);
    const u64 got = source().read(offset, to);
    head_.append(chars, std::min(got, kept_ - head_.size()));
    return got;
  }

 private:
  u64 kept_;
  std::string head_;
};

class Part final : public Filter {
 public:
  Part(SharedReader whole, u64 first, u64 count) : Filter(std::move(whole)), first_(first), count_(count) {
    if (const std::optional<u64> size = source().size()) {
      first_ = std::min(first, *size);
      count_ = std::min(count, *size - first_);
      return;
    }
    std::array<std::byte, 4096> dropped{};
    for (u64 at = 0, got = 1; at < first && got != 0; at += got)
      got = source().read(at, {dropped.data(), std::min<u64>(dropped.size(), first - at)});
  }

  std::optional<u64> size() const override { return source().size() ? std::optional(count_) : std::nullopt; }

  u64 read(u64 offset, Span<std::byte> to) override {
    return offset < count_ ? source().read(first_ + offset, to.slice(0, count_ - offset)) : 0;
  }

  std::optional<Stored> stored() const override {
    std::optional<Stored> place = source().stored();
    if (place) place->first_byte += first_;
    return place;
  }

 private:
  u64 first_;
  u64 count_;
};

class Joined final : public Reader {
 public:
  Joined(std::vector<std::string> paths, std::string separator, Opener open)
      : Reader(printable(paths.front()) + " with the other files"),
        paths_(std::move(paths)),
        separator_(std::move(separator)),
        open_(std::move(open)),
        file_(open_(paths_.front())) {}

  std::optional<u64> size() const override { return std::nullopt; }

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    while (between_.empty()) {
      const u64 got = file_->read(taken_, to);
      taken_ += got;
      if (got != 0 || to.empty() || opened_ == paths_.size()) return got;
      file_ = open_(paths_[opened_++]);
      taken_ = 0;
      between_ = separator_;
    }
    const u64 count = between_.copy(reinterpret_cast<char*>(to.data()), to.size());
    between_.remove_prefix(count);
    return count;
  }

 private:
  std::vector<std::string> paths_;
  std::string separator_;
  Opener open_;
  SharedReader file_;
  u64 opened_ = 1;
  u64 taken_ = 0;
  std::string_view between_;  // what is left of a separator
};

}  // namespace

SharedReader with_start_kept(SharedReader reader, u64 count) {
  return reader->size() ? reader : std::make_shared<Replay>(std::move(reader), count);
}

std::string peek(SharedReader& reader, u64 count) {
  reader = with_start_kept(std::move(reader), count);
  std::string head(count, '\0');
  head.resize(read_fully(*reader, 0, {reinterpret_cast<std::byte*>(head.data()), count}));
  return head;
}

SharedReader joined(const std::vector<std::string>& paths, std::string separator, Opener open) {
  if (paths.size() == 1) return open(paths.front());
  if (std::ranges::count(paths, "-") > 1) throw InputError("standard input can be read only once");
  return std::make_shared<Joined>(paths, std::move(separator), std::move(open));
}

SharedReader part_of(SharedReader reader, u64 first, u64 count) {
  return std::make_shared<Part>(std::move(reader), first, count);
}

u64 read_fully(Reader& reader, u64 offset, Span<std::byte> to) {
  u64 done = 0;
  for (u64 got = 1; done < to.size() && got != 0; done += got)
    got = reader.read(offset + done, to.slice(done, to.size()));
  return done;
}

Buffer<char> read_to_end(Reader& reader, const Watch& watch) {
  constexpr u64 stretch = u64{32} << 20;
  constexpr u64 task = u64{1} << 20;
  const std::optional<u64> size = reader.size();
  // With a watch, allocate for the first 32 MiB only, so that a bad file is refused before its full size is
  // needed.
  Buffer<char> text = Resources().buffer<char>(!size ? task / 16 : watch ? std::min(*size, stretch) : *size);
  for (u64 used = 0;;) {
    if (used == text.size()) text.resize(size.value_or(std::max(task, 2 * used)));
    const Span<std::byte> room = text.bytes().slice(used, watch ? used + stretch : text.size());
    u64 got = room.size();
    if (size) {
      parallel_for(got, task,
                   [&](u64 first, u64 last) { reader.read(used + first, room.slice(first, last)); });
    } else {
      got = read_fully(reader, used, room);
    }
    used += got;
    if (watch) watch({text.data(), used});
    if (used == size || got < room.size()) {
      text.resize(used);
      return text;
    }
  }
}

void check_whole_items(const std::string& name, u64 bytes, u64 item_bytes) {
  if (bytes % item_bytes == 0) return;
  throw InputError(name + " has " + std::to_string(bytes) + " bytes, which is not a whole number of " +
                   std::to_string(item_bytes) + "-byte items");
}

}  // namespace tally
