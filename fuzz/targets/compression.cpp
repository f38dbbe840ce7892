// Decompresses any bytes, whole and in pieces, and checks a round trip through gzip.

#include <zlib.h>

#include <optional>

#include "datasets/formats/compression.hpp"
#include "fuzz/target.hpp"
#include "fuzz/trickle.hpp"

namespace tally::fuzz {
namespace {

std::string packed(std::string_view text) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY);  // a small window starts quickly
  std::string source(text);
  std::string bytes(deflateBound(&stream, text.size()) + 32, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(source.data());
  stream.avail_in = source.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  require(deflate(&stream, Z_FINISH) == Z_STREAM_END, "zlib cannot pack");
  bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return bytes;
}

// Returns only the start, since a few bytes can expand to gigabytes.
std::optional<std::string> inflated(std::string_view file, u64 step = ~u64{0}) {
  std::optional<std::string> text;
  accepted([&] {
    SharedReader reader = datasets::unpacked(std::make_shared<Trickle>(file, step));
    text = peek(reader, u64{512} << 10);
  });
  return text;
}

void check(std::string_view input) {
  const std::optional<std::string> whole = inflated(input);
  const std::optional<std::string> trickled = inflated(input, 1 + input.size() % 7);
  require(!whole || !trickled || whole == trickled, "a pipe does not give what a file does");
  const std::string member = packed(input);
  require(inflated(member + packed("x")) == std::string(input) + "x", "a text does not come back");
  require(!inflated(std::string_view(member).substr(0, member.size() - 1 - input.size() % 16)),
          "a file that is cut short is taken");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
