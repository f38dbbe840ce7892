#include "datasets/formats/raw_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <vector>

#include "datasets/tables/cells.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_mark = "\x93NUMPY";

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 0   ? std::ldexp(fraction, -24)
                        : exponent < 31 ? std::ldexp(fraction + 1024, exponent - 25)
                        : fraction == 0 ? std::numeric_limits<double>::infinity()
                                        : std::numeric_limits<double>::quiet_NaN();
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class T, bool big_endian>
void decode(const std::byte* from, Span<double> to) {
  for (u64 i = 0; i < to.size(); ++i) {
    std::array<std::byte, sizeof(T)> bytes;
    std::memcpy(bytes.data(), from + i * sizeof(T), sizeof(T));
    if (big_endian) std::ranges::reverse(bytes);
    to[i] = static_cast<double>(std::bit_cast<T>(bytes));
  }
}

template <class T>
std::pair<const std::string, std::array<RawNumbers, 2>> type_named(char kind) {
  return {fmt::format("{}{}", kind, sizeof(T)),
          {{{nullptr, sizeof(T), decode<T, false>, std::is_same_v<T, float>},
            {nullptr, sizeof(T), decode<T, true>}}}};
}

// From a description such as '<f8'.
RawNumbers type_of(std::string_view description, const std::string& file_name) {
  const std::map<std::string, std::array<RawNumbers, 2>> types = {type_named<Half>('f'),
                                                                  type_named<float>('f'),
                                                                  type_named<double>('f'),
                                                                  type_named<long double>('f'),
                                                                  type_named<u8>('b'),
                                                                  type_named<std::int8_t>('i'),
                                                                  type_named<std::int16_t>('i'),
                                                                  type_named<std::int32_t>('i'),
                                                                  type_named<i64>('i'),
                                                                  type_named<u8>('u'),
                                                                  type_named<std::uint16_t>('u'),
                                                                  type_named<u32>('u'),
                                                                  type_named<u64>('u')};
  const bool ordered =
      !description.empty() && std::string_view("<>|=").find(description[0]) != std::string_view::npos;
  const auto found = types.find(std::string(description.substr(ordered ? 1 : 0)));
  if (found == types.end()) {
    throw InputError(
        file_name + " holds NumPy's type " + excerpt(description) +
        ", and samples must be real numbers; save one field or part of it, or use astype(float)");
  }
  return found->second[description[0] == '>' ? 1 : 0];
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
class NpyHeader {
 public:
  explicit NpyHeader(SharedReader& file) : name_(file->name()) {
    constexpr u32 longest = 1 << 20;
    constexpr std::size_t length_at = npy_mark.size() + 2;
    const std::string start = peek(file, length_at + sizeof(u32));
    if (start.size() < length_at + sizeof(u32)) refuse("it is cut off");
    const int version = static_cast<u8>(start[npy_mark.size()]);
    if (version < 1 || version > 3) refuse(fmt::format("its version is {}, and 1 to 3 are read", version));
    const std::size_t length_bytes = version == 1 ? 2 : 4;
    u32 length = 0;
    std::memcpy(&length, &start[length_at], length_bytes);
    if (length > longest) refuse("it is longer than the limit of " + format_bytes(longest));
    bytes_ = length_at + length_bytes + length;
    text_ = peek(file, bytes_);
    if (text_.size() < bytes_) refuse("it is cut off");
    text_.erase(0, length_at + length_bytes);
  }

  u64 bytes() const { return bytes_; }

  std::string_view description() const {
    const std::string_view value = after("descr");
    return value.starts_with('[') ? value.substr(0, value.find(']') + 1) : enclosed(value, '\'', '\'');
  }

  std::vector<u64> shape() const {
    std::vector<u64> lengths;
    for (std::string_view rest = trim_cell(enclosed(after("shape"), '(', ')')); !rest.empty();) {
      const auto [end, error] =
          std::from_chars(rest.data(), rest.data() + rest.size(), lengths.emplace_back());
      rest = trim_cell(rest.substr(end - rest.data()));
      take_prefix(rest, "L");  // as Python 2 wrote it
      if (error != std::errc{} || !(rest.empty() || take_prefix(rest, ",")))
        refuse("its shape is no list of lengths");
      rest = trim_cell(rest);
    }
    return lengths;
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(name_ + " has a damaged NumPy header: " + why);
  }

 private:
  std::string_view after(const std::string& key) const {
    const std::size_t at = text_.find("'" + key + "':");
    if (at == std::string::npos) refuse("it has no '" + key + "'");
    return trim_cell(std::string_view(text_).substr(at + key.size() + 3));
  }

  std::string_view enclosed(std::string_view text, char open, char close) const {
    const std::size_t end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos)
      refuse("it cannot be read at " + excerpt(text));
    return text.substr(1, end - 1);
  }

  std::string name_;
  u64 bytes_ = 0;
  std::string text_;
};

void check_ending(const RawNumbers& numbers, u64 bytes) {
  const std::string& name = numbers.bytes->name();
  if (!numbers.stated) return check_whole_items(name, bytes, numbers.each);
  if (bytes / numbers.each < *numbers.stated) {
    throw InputError(fmt::format("{} is cut off: its header says {} numbers, and it has {}", name,
                                 *numbers.stated, bytes / numbers.each));
  }
  if (bytes > *numbers.stated * numbers.each)
    throw InputError(name + " goes on after its NumPy array; save each array in a file of its own");
}

}  // namespace

u64 RawNumbers::read(u64 first, Span<double> to) const {
  std::array<std::byte, 32 << 10> coded;
  u64 done = 0;
  while (done < to.size()) {
    const Span<std::byte> room(coded.data(), std::min(coded.size() / each, to.size() - done) * each);
    const u64 offset = (first + done) * each;
    const u64 got = read_fully(*bytes, offset, room);
    decode(coded.data(), to.slice(done, done + got / each));
    done += got / each;
    if (got == room.size() && first + done <= stated.value_or(first + done)) continue;
    check_ending(*this, offset + got);
    break;
  }
  return done;
}

void RawNumbers::give_size() {
  bytes = with_size(std::move(bytes));
  check_ending(*this, bytes->size().value_or(0));
}

RawNumbers open_f32(SharedReader file) {
  RawNumbers numbers{std::move(file), sizeof(float), decode<float, false>, true};
  if (const std::optional<u64> size = numbers.bytes->size()) check_ending(numbers, *size);
  return numbers;
}

bool is_npy(SharedReader& file) { return peek(file, npy_mark.size()) == npy_mark; }

RawNumbers open_npy(SharedReader file) {
  if (!is_npy(file))
    throw InputError(file->name() + " is not a NumPy file: it lacks the mark that np.save writes");
  const NpyHeader header(file);
  RawNumbers numbers = type_of(header.description(), file->name());
  const std::vector<u64> shape = header.shape();
  u64 count = 1;
  for (const u64 length : shape) {
    if (__builtin_mul_overflow(count, length, &count)) header.refuse("its shape has over 2^64 numbers");
  }
  if (std::ranges::count_if(shape, [](u64 length) { return length > 1; }) > 1)
    note(fmt::format("{}: all {} numbers of its {} dimensions are samples", file->name(), count,
                     shape.size()));
  numbers.stated = count;
  numbers.bytes = part_of(std::move(file), header.bytes());
  if (const std::optional<u64> size = numbers.bytes->size()) check_ending(numbers, *size);
  return numbers;
}

}  // namespace tally::datasets
