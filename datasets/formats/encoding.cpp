#include "datasets/formats/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter converter_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError("this system knows no encoding " + excerpt(encoding) + "; `iconv -l` lists them");
  return {opened, iconv_close};
}

class Decoder final : public Filter {
 public:
  // `advice` ends the message if the text is not in that encoding.
  Decoder(SharedReader source, std::string encoding, std::string advice)
      : Filter(std::move(source)), encoding_(std::move(encoding)), advice_(std::move(advice)) {}

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    while (ready_.empty() && !ended_) decode_more();
    const u64 count = ready_.copy(reinterpret_cast<char*>(to.data()), to.size());
    ready_.remove_prefix(count);
    return count;
  }

 private:
  static constexpr u64 stretch = u64{256} << 10;

  // What is not decoded yet, such as part of a character, waits at the start of `coded_`.
  void decode_more() {
    const Span<std::byte> free(reinterpret_cast<std::byte*>(coded_.data()) + waiting_, stretch - waiting_);
    const u64 got = source().read(taken_, free);
    taken_ += got;
    waiting_ += got;
    ended_ = waiting_ == 0;
    char* in = coded_.data();
    char* out = decoded_.data();
    std::size_t room = decoded_.size();
    // At the end, a null input asks for a letter that was held back for its accents.
    const bool stopped = iconv(converter_.get(), ended_ ? nullptr : &in, &waiting_, &out, &room) ==
                         static_cast<std::size_t>(-1);
    if (stopped && (errno == EILSEQ || (errno == EINVAL && got == 0))) {
      throw InputError(
          fmt::format("{} is not {} at byte {}{}", name(), printable(encoding_), taken_ - waiting_, advice_));
    }
    if (in != coded_.data()) std::copy_n(in, waiting_, coded_.data());
    ready_ = {decoded_.data(), out};
  }

  std::string encoding_;
  std::string advice_;
  Converter converter_ = converter_from(encoding_);
  std::vector<char> coded_ = std::vector<char>(stretch);
  std::vector<char> decoded_ = std::vector<char>(2 * stretch);
  u64 taken_ = 0;
  std::size_t waiting_ = 0;
  std::string_view ready_;
  bool ended_ = false;
};

}  // namespace

OptionSpec encoding_option() {
  return {"encoding", "NAME", "The encoding of a file with no byte-order mark, such as windows-1252"};
}

SharedReader transcoded(SharedReader reader, const Params& params) {
  const std::string* const named = text_param(params, "encoding");
  if (named != nullptr && named->empty()) throw InputError("--encoding takes a name, such as windows-1252");
  if (named != nullptr) converter_from(*named);  // a mistyped name is an error even where a mark overrules it
  const std::string head = peek(reader, 4);
  const bool utf32 = head == "\xFF\xFE\0\0"sv || head == "\0\0\xFE\xFF"sv;
  if (utf32 || head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
    return std::make_shared<Decoder>(std::move(reader), utf32 ? "UTF-32" : "UTF-16", ", as its mark says");
  if (named == nullptr || head.starts_with(utf8_mark)) return reader;
  return std::make_shared<Decoder>(std::move(reader), *named, ", as --encoding says");
}

SharedReader as_utf8(SharedReader reader, const Params& params) {
  const bool marked = peek(reader, utf8_mark.size()) == utf8_mark;
  reader = transcoded(std::move(reader), params);
  return marked ? part_of(std::move(reader), utf8_mark.size()) : reader;
}

SharedReader only_utf8(SharedReader reader) {
  return std::make_shared<Decoder>(std::move(reader), "UTF-8", std::string("; ") + name_the_encoding);
}

}  // namespace tally::datasets
