// An input that is delivered one window at a time, from host memory, a file or a pipe.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/feeds/pieces.hpp"
#include "harness/feeds/pinned_ring.hpp"

namespace tally {

// The most that a source holds in host memory at once.
inline constexpr u64 longest_window_bytes = u64{128} << 20;

// Its functions throw InputError if a file cannot be read in full.
class InputSource {
 public:
  InputSource(const Problem& problem, std::optional<u64> items, u64 bytes_per_item, int threads)
      : problem_(problem), items_(items), bytes_per_item_(bytes_per_item), threads_(threads) {}
  virtual ~InputSource() = default;

  std::optional<u64> items() const { return items_; }     // unknown for a pipe
  u64 bytes_per_item() const { return bytes_per_item_; }  // the average, rounded up
  int threads() const { return threads_; }                // how many can read it at once
  // The window size that it delivers fastest to the host.
  virtual u64 best_window_bytes() const { return longest_window_bytes; }

  // Makes up to `count` items from `first` on ready to fetch. A pipe discards the items before `first`.
  virtual Extent wait_for(u64 first, u64 count) { return extent_within(items_.value_or(0), first, count); }
  // Items [first, last) in host memory. They stay valid until the next call of any function.
  virtual AnyInput fetch(u64 first, u64 last) = 0;
  // Throws if the fetched items turned out to be unreadable. Call it after using them.
  virtual void confirm() {}
  // Queues the copy of items [first, last) to `window` on the device, and returns them at that address.
  virtual AnyInput send(u64 first, u64 last, PinnedRing& ring, Span<std::byte> window);

 protected:
  const Problem& problem_;

 private:
  std::optional<u64> items_;
  u64 bytes_per_item_;
  int threads_;
};

std::unique_ptr<InputSource> memory_source(const Problem& problem, const AnyInput& host, int threads);

// The remaining sources deliver the raw items of a problem with one column.

enum class ReadMethod : std::uint8_t { chars, blocks, mapped, parallel };

struct FileOptions {
  std::string path;
  std::string name;  // for messages
  ReadMethod method = ReadMethod::parallel;
  int threads = 1;
  u64 most_items = ~u64{0};
  bool cached = true;  // whether the file is expected to be in the page cache
  u64 first_byte = 0;  // a multiple of the item size
};

std::unique_ptr<InputSource> file_source(const Problem& problem, const FileOptions& options);

// Like ReadMethod::parallel. The reader must have a size, and must outlive the source.
std::unique_ptr<InputSource> reader_source(const Problem& problem, Reader& reader, int threads, bool cached);

// Reads once, in order, so the reader needs no size. It must outlive the source.
std::unique_ptr<InputSource> pipe_source(const Problem& problem, Reader& reader, int threads);

}  // namespace tally
