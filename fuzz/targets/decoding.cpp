// Byte-order marks, UTF-16 and UTF-32, whole and in pieces, against a plain decoder.

#include <array>
#include <climits>
#include <cwchar>
#include <optional>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/files.hpp"
#include "fuzz/target.hpp"
#include "fuzz/trickle.hpp"

namespace tally::fuzz {
namespace {

std::optional<std::string> plainly_decoded(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool little = bytes.starts_with("\xFF\xFE");
  const std::size_t width =
      bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv) ? 4 : 2;
  if (width == 2 && !little && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  if (bytes.size() % width != 0) return std::nullopt;

  std::size_t at = width;
  const auto next = [&] {
    u32 unit = 0;
    for (std::size_t i = 0; i < width; ++i)
      unit = unit << 8 | static_cast<unsigned char>(bytes[at + (little ? width - 1 - i : i)]);
    at += width;
    return unit;
  };
  std::string text;
  while (at < bytes.size()) {
    u32 code = next();
    if (width == 2 && code >> 10 == 0x36 && at < bytes.size()) {
      const u32 low = next();
      if (low >> 10 != 0x37) return std::nullopt;
      code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }
    if (code > 0x10FFFF || code >> 11 == 0x1B) return std::nullopt;
    std::array<char, MB_LEN_MAX> letter{};
    text.append(letter.data(), std::wcrtomb(letter.data(), static_cast<wchar_t>(code), nullptr));
  }
  return text;
}

void check(std::string_view input) {
  const std::optional<std::string> want = plainly_decoded(input);
  for (const SharedReader& reader : {open_file(scratch_file("text", input)),
                                     SharedReader(std::make_shared<Trickle>(input, 1 + input.size() % 7))}) {
    std::optional<std::string> got;
    accepted([&] { got = datasets::read_all(*datasets::as_utf8(reader, {})).text(); });
    require(got == want, "the text of " + reader->name() + " is not the plain decoder's");
  }
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
