// An input that is taken a window at a time, from host memory or from a file.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "harness/api/problem.hpp"
#include "harness/feeds/ring.hpp"

namespace tally {

// The most that a supply holds on the host at once.
inline constexpr u64 longest_window_bytes = u64{128} << 20;

// Its functions throw InputError for a file that cannot be read in full.
class Supply {
 public:
  virtual ~Supply() = default;

  virtual u64 items() const = 0;
  virtual u64 bytes_per_item() const = 0;  // on average, rounded up
  virtual int threads() const = 0;         // that can read it at once
  // The window that it delivers quickest on the host.
  virtual u64 best_window_bytes() const { return longest_window_bytes; }

  // Items [first, last) in host memory, until the next call of any function.
  virtual AnyInput fetch(u64 first, u64 last) = 0;
  // Call it after using what was fetched, before believing the result.
  virtual void confirm() {}
  // The same items in `window` on the device, once the ring's copies are done.
  virtual AnyInput send(u64 first, u64 last, Ring& ring, Span<std::byte> window) = 0;
};

std::unique_ptr<Supply> memory_supply(const Problem& problem, const AnyInput& host, int threads);

enum class Reading : std::uint8_t { chars, blocks, mapped, parallel };

struct FileOrder {
  std::string path;
  std::string name;  // for messages
  Reading reading = Reading::parallel;
  int threads = 1;
  u64 most_items = ~u64{0};
  bool cached = true;  // as far as the caller knows
  u64 first_byte = 0;  // a multiple of an item's size
};

// The file holds the raw items of a problem with one column.
std::unique_ptr<Supply> file_supply(const Problem& problem, const FileOrder& order);

// The same as Reading::parallel, from a reader with a size, which must outlive it.
std::unique_ptr<Supply> reader_supply(const Problem& problem, Reader& reader, int threads, bool cached);

}  // namespace tally
