#include "harness/feeds/input_source.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/api/readers.hpp"
#include "harness/machine/caches.hpp"

namespace tally {
namespace {

class MemorySource final : public InputSource {
 public:
  MemorySource(const Problem& problem, const AnyInput& host, u64 items, int threads)
      : InputSource(problem, items, std::max<u64>(1, ceil_div(problem.bytes(host), std::max<u64>(1, items))),
                    threads),
        host_(host) {}

  AnyInput fetch(u64 first, u64 last) override { return problem_.slice(host_, first, last); }

 private:
  AnyInput host_;
};

class PipeSource final : public InputSource {
 public:
  PipeSource(const Problem& problem, Reader& reader, int threads)
      : InputSource(problem, std::nullopt, problem.item_bytes(), threads), reader_(reader) {}

  // A pipe is slower than one thread, so its windows stay short until something needs a longer one.
  u64 best_window_bytes() const override { return buffer_.size(); }

  Extent wait_for(u64 first, u64 count) override {
    const u64 start = first * bytes_per_item();
    const u64 wanted = count * bytes_per_item();
    std::memmove(buffer_.data(), buffer_.data() + (start - start_), end_ - start);
    start_ = start;
    if (wanted > buffer_.size()) buffer_.resize(std::bit_ceil(wanted));
    if (!ended_ && end_ - start_ < wanted) read_into(buffer_.span().slice(end_ - start_, wanted));
    const u64 held = (end_ - start_) / bytes_per_item();
    return {std::min(held, count), ended_ && held <= count};
  }

  AnyInput fetch(u64 first, u64 last) override {
    return problem_.from_bytes(
        buffer_.span().slice(first * bytes_per_item() - start_, last * bytes_per_item() - start_));
  }

 private:
  // A search takes whatever a slow pipe has so far, since the match may be there already.
  void read_into(Span<std::byte> room) {
    const bool fill = problem_.reads_every_byte();
    const u64 got = fill ? read_fully(reader_, end_, room) : reader_.read(end_, room);
    end_ += got;
    ended_ = fill ? got < room.size() : got == 0;
    if (ended_) check_whole_items(reader_.name(), end_, bytes_per_item());
  }

  Reader& reader_;
  Buffer<std::byte> buffer_ = Resources().buffer<std::byte>(u64{1} << 20);
  // The buffer holds bytes [start_, end_) of the input.
  u64 start_ = 0;
  u64 end_ = 0;
  bool ended_ = false;
};

}  // namespace

AnyInput InputSource::send(u64 first, u64 last, PinnedRing& ring, Span<std::byte> window) {
  constexpr u64 column_alignment = 256;
  const AnyInput piece = fetch(first, last);
  const std::vector<Column> columns = problem_.columns(piece);
  std::vector<u64> starts;
  std::vector<const std::byte*> addresses;
  u64 used = 0;
  for (const Column& column : columns) {
    starts.push_back(round_up(used, column_alignment));
    addresses.push_back(window.data() + starts.back());
    used = starts.back() + column.bytes.size();
  }
  if (used > window.size()) throw OutOfMemory("window", used, window.size());
  // The device reads lines that are still in a core's own cache at a third of the link's speed. In a long
  // upload later bytes push them into the shared cache, which is quicker than going through memory.
  const bool is_short = used <= u64{64} << 20;
  // All columns go in one upload, so that the threads do not synchronise between columns.
  ring.upload(window.slice(0, used), [&](u64 offset, Span<std::byte> part) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const u64 from = std::max(offset, starts[i]);
      const u64 to = std::min(offset + part.size(), starts[i] + columns[i].bytes.size());
      if (from >= to) continue;
      const Span<const std::byte> bytes = columns[i].bytes.slice(from - starts[i], to - starts[i]);
      if (is_short) {
        copy_past_host_caches(&part[from - offset], bytes);
      } else {
        std::memcpy(&part[from - offset], bytes.data(), bytes.size());
      }
    }
  });
  confirm();
  return problem_.relocate(piece, addresses);
}

std::unique_ptr<InputSource> memory_source(const Problem& problem, const AnyInput& host, int threads) {
  return std::make_unique<MemorySource>(problem, host, problem.items(host), threads);
}

std::unique_ptr<InputSource> pipe_source(const Problem& problem, Reader& reader, int threads) {
  return std::make_unique<PipeSource>(problem, reader, threads);
}

}  // namespace tally
