// Opening a user's file or pipe as a Reader, and taking parts of one.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/buffer.hpp"
#include "harness/api/reader.hpp"

namespace tally {

using SharedReader = std::shared_ptr<Reader>;

// A reader that makes its bytes from another's, in order.
class Filter : public Reader {
 public:
  explicit Filter(SharedReader source) : Reader(source->name()), source_(std::move(source)) {}

  std::optional<u64> size() const override { return std::nullopt; }
  void finish() override { source_->finish(); }

 protected:
  Reader& source() const { return *source_; }

 private:
  SharedReader source_;
};

// A file, a pipe, or standard input for "-". A regular file has a size.
SharedReader open_file(const std::string& path);

// A reader with a size. If `reader` has none, its bytes are copied: a few to memory, more to a temporary
// file.
SharedReader with_size(SharedReader reader);

// A reader whose first `count` bytes can be read again at any time.
SharedReader with_start_kept(SharedReader reader, u64 count);

// The first `count` bytes of a reader that has not been read, or all if there are fewer. They stay to be
// read.
std::string peek(SharedReader& reader, u64 count);

// The bytes from `first` on, and at most `count` of them, of a reader that has not been read.
SharedReader part_of(SharedReader reader, u64 first, u64 count = ~u64{0});

// One or more files in turn, with `separator` between them. Each is opened when its turn comes.
using Opener = std::function<SharedReader(const std::string& path)>;
SharedReader joined(const std::vector<std::string>& paths, std::string separator, Opener open);

// Waits until `to` is full or the input has ended, and returns how many bytes it got.
u64 read_fully(Reader& reader, u64 offset, Span<std::byte> to);

// Sees all that has been read so far, at least once in 32 MiB, and throws to end the reading.
using Watch = std::function<void(std::string_view)>;
Buffer<char> read_to_end(Reader& reader, const Watch& watch = {});

// Throws InputError unless `bytes` make whole items.
void check_whole_items(const std::string& name, u64 bytes, u64 item_bytes);

}  // namespace tally
