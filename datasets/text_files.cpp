#include "datasets/text_files.hpp"

#include <array>

#include "datasets/encoding.hpp"

namespace tally::datasets {
namespace {

// Such a file would be searched and counted, and none of its words would be the author's.
void warn_unless_plain(SharedReader& reader) {
  using Mark = std::pair<std::string_view, const char*>;
  constexpr std::array<Mark, 6> marks = {{{"\x1F\x8B\x08", "a gzip file"},
                                          {"\x28\xB5\x2F\xFD", "a zstd file"},
                                          {"\xFD\x37zX", "an xz file"},
                                          {"BZh9", "a bzip2 file"},
                                          {"PK\3\4", "an archive or an office document"},
                                          {"%PDF", "a PDF"}}};
  const std::string head = peek(reader, 4);
  for (const auto& [mark, kind] : marks) {
    if (!head.starts_with(mark)) continue;
    warn(reader->name() + " looks like " + kind +
         ", and its bytes are taken as they are; extract its text, and pipe that in");
  }
  const auto wide_ascii = [&](std::size_t letter) {
    return head[letter] != 0 && head[letter + 2] != 0 && head[1 - letter] == 0 && head[3 - letter] == 0;
  };
  if (head.size() == 4 && (wide_ascii(0) || wide_ascii(1)))
    warn(reader->name() +
         " looks like UTF-16 with no byte-order mark, and its bytes are taken as they are; save it as UTF-8");
}

}  // namespace

SharedReader open_text(const std::string& path) {
  SharedReader reader = open_file(path);
  warn_unless_plain(reader);
  return as_utf8(std::move(reader));
}

SharedReader open_raw(const std::string& path) {
  SharedReader reader = open_file(path);
  warn_unless_plain(reader);
  if (const std::string encoding = wide_encoding(peek(reader, 4)); !encoding.empty()) {
    warn(reader->name() + " looks like " + encoding +
         ", and its bytes are taken as they are; save it as UTF-8 to work on its text");
  }
  return reader;
}

}  // namespace tally::datasets
