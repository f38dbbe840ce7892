#include "datasets/formats/raw_numbers.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "datasets/formats/reject.hpp"
#include "datasets/formats/strings.hpp"

namespace tally::datasets {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";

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
RawNumbers stored_as(bool big_endian) {
  return {nullptr, sizeof(T), big_endian ? decode<T, true> : decode<T, false>,
          std::is_same_v<T, float> && !big_endian};
}

// `dtype` is a byte order, a kind and a size, such as "<f8".
RawNumbers parse_dtype(std::string_view dtype, const std::string& file_name) {
  const std::string_view type = dtype.substr(dtype.find_first_of("<>|=") == 0 ? 1 : 0);
  const bool big_endian = dtype.starts_with('>');
  if (type == "f2") return stored_as<Half>(big_endian);
  if (type == "f4") return stored_as<float>(big_endian);
  if (type == "f8") return stored_as<double>(big_endian);
  if (type == fmt::format("f{}", sizeof(long double))) return stored_as<long double>(big_endian);
  if (type == "i1") return stored_as<std::int8_t>(big_endian);
  if (type == "i2") return stored_as<std::int16_t>(big_endian);
  if (type == "i4") return stored_as<std::int32_t>(big_endian);
  if (type == "i8") return stored_as<i64>(big_endian);
  if (type == "u1" || type == "b1") return stored_as<u8>(big_endian);
  if (type == "u2") return stored_as<std::uint16_t>(big_endian);
  if (type == "u4") return stored_as<u32>(big_endian);
  if (type == "u8") return stored_as<u64>(big_endian);
  reject(
      "{} holds NumPy's type {}, and samples must be real numbers; save one field or part of it, or use "
      "astype(float)",
      file_name, excerpt(dtype));
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
class NpyHeader {
 public:
  explicit NpyHeader(SharedReader& file) : name_(file->name()) {
    constexpr u32 max_length = 1 << 20;
    constexpr std::size_t length_at = npy_magic.size() + 2;
    const std::string start = peek(file, length_at + sizeof(u32));
    if (start.size() < length_at + sizeof(u32)) refuse("it is cut off");
    const int version = static_cast<u8>(start[npy_magic.size()]);
    if (version < 1 || version > 3) refuse(fmt::format("its version is {}, and 1 to 3 are read", version));
    const std::size_t length_bytes = version == 1 ? 2 : 4;
    u32 length = 0;
    std::memcpy(&length, &start[length_at], length_bytes);
    if (length > max_length) refuse("it is longer than the limit of " + format_bytes(max_length));
    bytes_ = length_at + length_bytes + length;
    text_ = peek(file, bytes_);
    if (text_.size() < bytes_) refuse("it is cut off");
    text_.erase(0, length_at + length_bytes);
  }

  u64 bytes() const { return bytes_; }

  std::string_view dtype() const {
    const std::string_view value = after("descr");
    return value.starts_with('[') ? value.substr(0, value.find(']') + 1) : enclosed(value, '\'', '\'');
  }

  bool by_columns() const { return after("fortran_order").starts_with("True"); }

  std::vector<u64> shape() const {
    std::vector<u64> lengths;
    for (std::string_view rest = trim(enclosed(after("shape"), '(', ')')); !rest.empty(); rest = trim(rest)) {
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), lengths.emplace_back());
      rest = trim({end, rest.end()});
      take_prefix(rest, "L");  // Python 2's suffix for long integers
      if (error != std::errc{} || !(rest.empty() || take_prefix(rest, ",")))
        refuse("its shape is no list of lengths");
    }
    return lengths;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    reject("{} has a damaged NumPy header: {}", name_, why);
  }

 private:
  std::string_view after(const std::string& key) const {
    const std::size_t at = text_.find("'" + key + "':");
    if (at == std::string::npos) refuse("it has no '" + key + "'");
    return trim(std::string_view(text_).substr(at + key.size() + 3));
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

// A pipe has no size, so it is checked when it ends.
void check_size(const RawNumbers& numbers, std::optional<u64> bytes) {
  if (!bytes) return;
  const std::string& name = numbers.bytes->name();
  if (!numbers.header_count) return check_whole_items(name, *bytes, numbers.item_bytes);
  if (const u64 count = *bytes / numbers.item_bytes; count < *numbers.header_count)
    reject("{} is cut off: its header says {} numbers, and it has {}", name, *numbers.header_count, count);
  if (*bytes > *numbers.header_count * numbers.item_bytes)
    reject("{} goes on after its NumPy array; save each array in a file of its own", name);
}

}  // namespace

u64 RawNumbers::read(u64 first, Span<double> to) const {
  std::array<std::byte, 32 << 10> buffer;
  u64 done = 0;
  while (done < to.size()) {
    const u64 wanted = std::min(buffer.size() / item_bytes, to.size() - done) * item_bytes;
    const u64 offset = (first + done) * item_bytes;
    const u64 got = read_fully(*bytes, offset, {buffer.data(), wanted});
    decode(buffer.data(), to.slice(done, done + got / item_bytes));
    done += got / item_bytes;
    if (got == wanted && first + done <= header_count.value_or(first + done)) continue;
    check_size(*this, offset + got);
    break;
  }
  return done;
}

void RawNumbers::make_seekable() {
  bytes = with_size(std::move(bytes));
  check_size(*this, bytes->size());
}

RawNumbers open_f32(SharedReader file) {
  RawNumbers numbers{std::move(file), sizeof(float), decode<float, false>, true};
  check_size(numbers, numbers.bytes->size());
  return numbers;
}

bool is_npy(SharedReader& file) { return peek(file, npy_magic.size()) == npy_magic; }

RawNumbers open_npy(SharedReader file) {
  if (!is_npy(file)) reject("{} is not a NumPy file: it lacks the mark that np.save writes", file->name());
  const NpyHeader header(file);
  RawNumbers numbers = parse_dtype(header.dtype(), file->name());
  const std::vector<u64> shape = header.shape();
  u64 count = 1;
  for (const u64 length : shape) {
    if (__builtin_mul_overflow(count, length, &count)) header.refuse("its shape has over 2^64 numbers");
  }
  numbers.shape = shape;
  numbers.by_columns = header.by_columns();
  numbers.header_count = count;
  numbers.bytes = part_of(std::move(file), header.bytes());
  check_size(numbers, numbers.bytes->size());
  return numbers;
}

std::string npy_header(std::string_view dtype, std::string_view shape) {
  constexpr char length = 118;  // so that the array starts at byte 128
  const std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", dtype, shape);
  return std::string(npy_magic) + '\1' + '\0' + length + '\0' + fmt::format("{:<{}}\n", text, length - 1);
}

}  // namespace tally::datasets
