#include "datasets/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

class Decoder final : public Reader {
 public:
  Decoder(SharedReader source, std::string encoding)
      : Reader(source->name()),
        source_(std::move(source)),
        encoding_(std::move(encoding)),
        converter_(iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1)
      throw InputError(name() + " is " + encoding_ + ", which this system cannot decode; save it as UTF-8");
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() override { iconv_close(converter_); }

  std::optional<u64> size() const override { return std::nullopt; }

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    while (ready_.empty() && decode_more()) continue;
    const u64 count = ready_.copy(reinterpret_cast<char*>(to.data()), to.size());
    ready_.remove_prefix(count);
    return count;
  }

 private:
  static constexpr u64 stretch = u64{256} << 10;

  // False at the end. Part of a character waits at the start of `coded_` for the rest.
  bool decode_more() {
    const u64 got =
        source_->read(taken_, {reinterpret_cast<std::byte*>(coded_.data()) + waiting_, stretch - waiting_});
    taken_ += got;
    waiting_ += got;
    char* in = coded_.data();
    char* out = decoded_.data();
    std::size_t room = decoded_.size();
    const bool failed = iconv(converter_, &in, &waiting_, &out, &room) == static_cast<std::size_t>(-1);
    if (failed && (errno != EINVAL || got == 0)) {
      throw InputError(name() + " is marked as " + encoding_ + " but is not, at byte " +
                       std::to_string(taken_ - waiting_));
    }
    if (in != coded_.data()) std::copy_n(in, waiting_, coded_.data());
    ready_ = {decoded_.data(), out};
    return got != 0;
  }

  SharedReader source_;
  std::string encoding_;
  iconv_t converter_;
  std::vector<char> coded_ = std::vector<char>(stretch);
  std::vector<char> decoded_ = std::vector<char>(stretch / 2 * 3);  // two bytes give at most three
  u64 taken_ = 0;
  std::size_t waiting_ = 0;
  std::string_view ready_;
};

}  // namespace

std::string wide_encoding(std::string_view text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ? "UTF-16" : "";
}

SharedReader as_utf8(SharedReader reader) {
  const std::string head = peek(reader, 4);
  if (head.starts_with(utf8_mark)) return part_of(std::move(reader), utf8_mark.size());
  std::string encoding = wide_encoding(head);
  return encoding.empty() ? reader : std::make_shared<Decoder>(std::move(reader), std::move(encoding));
}

}  // namespace tally::datasets
