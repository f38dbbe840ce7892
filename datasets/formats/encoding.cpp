#include "datasets/formats/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <vector>

#include "datasets/formats/reject.hpp"
#include "datasets/formats/unicode.hpp"

namespace tally::datasets {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter converter_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    reject("this system knows no encoding {}; `iconv -l` lists them", excerpt(encoding));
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
  static constexpr u64 buffer_bytes = u64{256} << 10;

  // Bytes that are not decoded yet, such as half a character, stay at the start of `input_`.
  void decode_more() {
    const Span<std::byte> free(reinterpret_cast<std::byte*>(input_.data()) + pending_,
                               buffer_bytes - pending_);
    const u64 got = source().read(offset_, free);
    offset_ += got;
    pending_ += got;
    ended_ = pending_ == 0;
    char* in = input_.data();
    char* out = output_.data();
    std::size_t room = output_.size();
    // At the end, a null input flushes a letter that iconv held back in case accents followed.
    const bool stopped = iconv(converter_.get(), ended_ ? nullptr : &in, &pending_, &out, &room) ==
                         static_cast<std::size_t>(-1);
    if (stopped && (errno == EILSEQ || (errno == EINVAL && got == 0)))
      reject("{} is not {} at byte {}{}", name(), printable(encoding_), offset_ - pending_, advice_);
    if (in != input_.data()) std::copy_n(in, pending_, input_.data());
    ready_ = {output_.data(), out};
  }

  std::string encoding_;
  std::string advice_;
  Converter converter_ = converter_from(encoding_);
  std::vector<char> input_ = std::vector<char>(buffer_bytes);
  std::vector<char> output_ = std::vector<char>(2 * buffer_bytes);
  u64 offset_ = 0;
  std::size_t pending_ = 0;
  std::string_view ready_;
  bool ended_ = false;
};

}  // namespace

OptionSpec encoding_option() {
  return {"encoding", "NAME", "The encoding of a file with no byte-order mark, such as windows-1252"};
}

SharedReader transcoded(SharedReader reader, const Params& params) {
  const std::string* const named = text_param(params, "encoding");
  if (named != nullptr && named->empty()) reject("--encoding takes a name, such as windows-1252");
  if (named != nullptr) converter_from(*named);  // a mistyped name is an error even where a mark overrules it
  const std::string head = peek(reader, 4);
  const bool utf32 = head == "\xFF\xFE\0\0"sv || head == "\0\0\xFE\xFF"sv;
  if (utf32 || head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
    return std::make_shared<Decoder>(std::move(reader), utf32 ? "UTF-32" : "UTF-16", ", as its mark says");
  if (named == nullptr || head.starts_with(utf8_bom)) return reader;
  return std::make_shared<Decoder>(std::move(reader), *named, ", as --encoding says");
}

SharedReader as_utf8(SharedReader reader, const Params& params) {
  const bool marked = peek(reader, utf8_bom.size()) == utf8_bom;
  reader = transcoded(std::move(reader), params);
  return marked ? part_of(std::move(reader), utf8_bom.size()) : reader;
}

std::string advice_on_encoding(std::string_view text) {
  return is_utf8(text) ? "" : std::string("; the file is not UTF-8, so ") + name_the_encoding;
}

SharedReader only_utf8(SharedReader reader) {
  return std::make_shared<Decoder>(std::move(reader), "UTF-8", std::string("; ") + name_the_encoding);
}

}  // namespace tally::datasets
