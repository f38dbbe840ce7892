// Any bytes as a gzip file, and packed into one.

#include <zlib.h>

#include <optional>

#include "datasets/gzip.hpp"
#include "fuzz/target.hpp"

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

std::optional<std::string> inflated(std::string_view file) {
  try {
    const Buffer<char> bytes = datasets::inflate_gzip(file);
    return std::string(bytes.data(), bytes.size());
  } catch (const datasets::BadGzip&) {
    return std::nullopt;
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
}

void check(std::string_view input) {
  const std::string member = packed(input);
  const std::optional<std::string> text = inflated(input);
  const std::optional<std::string> both = inflated(member + std::string(input));
  if (!input.empty())
    require(text ? both == std::string(input) + *text : !both, "a second member is not read as a first is");
  require(inflated(member) == input, "a text does not come back");
  require(!inflated(std::string_view(member).substr(0, member.size() - 1 - input.size() % 16)),
          "a file that is cut short is taken");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
