#include "harness/api/readers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/api/resources.hpp"

namespace tally {
namespace {

// Gives again the bytes that were peeked at in a reader that cannot go back.
class Replay final : public Reader {
 public:
  Replay(SharedReader source, std::string head)
      : Reader(source->name()), source_(std::move(source)), head_(std::move(head)) {}

  std::optional<u64> size() const override { return std::nullopt; }

  u64 read(u64 offset, Span<std::byte> to) override {
    if (offset >= head_.size()) return source_->read(offset, to);
    return head_.copy(reinterpret_cast<char*>(to.data()), to.size(), offset);
  }

 private:
  SharedReader source_;
  std::string head_;
};

class Part final : public Reader {
 public:
  Part(SharedReader source, u64 first, u64 count)
      : Reader(source->name()), source_(std::move(source)), first_(first), count_(count) {
    if (const std::optional<u64> whole = source_->size()) {
      first_ = std::min(first, *whole);
      count_ = std::min(count, *whole - first_);
      return;
    }
    std::array<std::byte, 4096> dropped{};
    for (u64 at = 0, got = 1; at < first && got != 0; at += got)
      got = source_->read(at, {dropped.data(), std::min<u64>(dropped.size(), first - at)});
  }

  std::optional<u64> size() const override { return source_->size() ? std::optional(count_) : std::nullopt; }

  u64 read(u64 offset, Span<std::byte> to) override {
    return offset < count_ ? source_->read(first_ + offset, to.slice(0, count_ - offset)) : 0;
  }

  std::optional<Stored> stored() const override {
    std::optional<Stored> place = source_->stored();
    if (place) place->first_byte += first_;
    return place;
  }

 private:
  SharedReader source_;
  u64 first_;
  u64 count_;
};

}  // namespace

std::string peek(SharedReader& reader, u64 count) {
  std::string head(count, '\0');
  head.resize(read_fully(*reader, 0, {reinterpret_cast<std::byte*>(head.data()), count}));
  if (!reader->size()) reader = std::make_shared<Replay>(std::move(reader), head);
  return head;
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
  // A watched file gets all its memory only once its start has passed.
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
