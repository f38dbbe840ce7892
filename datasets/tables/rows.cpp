#include "datasets/tables/rows.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tally::datasets {
namespace {

constexpr int window = 32;

// A movemask: packs sixteen bytes, each 0xFF or 0, into sixteen bits.
template <class Bytes>
u32 bit_per_byte(Bytes bytes) {
#ifdef __SSE2__
  return _mm_movemask_epi8(std::bit_cast<__m128i>(bytes));
#else
  const auto gather = [](u64 word) { return (word & 0x8040201008040201) * in_each_byte(1) >> 56; };
  const auto [low, high] = std::bit_cast<std::array<u64, 2>>(bytes);
  return static_cast<u32>(gather(low) | gather(high) << 8);
#endif
}

}  // namespace

u64 count_line_ends(std::string_view text) {
  if (text.empty()) return 0;
  u64 count = is_line_end(text.back()) ? 1 : 0;
  // Counting in one byte, without branches, lets the compiler vectorize the inner loop.
  constexpr std::size_t block = 240;
  for (std::size_t first = 0; first < text.size() - 1; first += block) {
    u8 ends = 0;
    for (std::size_t i = first; i < std::min(first + block, text.size() - 1); ++i)
      ends += u8{text[i] == '\n'} | (u8{text[i] == '\r'} & u8{text[i + 1] != '\n'});
    count += ends;
  }
  return count;
}

// Returns a mask of the next 32 bytes, with a bit for each `delimiter`, each line end and the end of the
// text.
inline u32 Rows::stops_from(const char* at, char delimiter) const {
  u32 stops = 0;
  if (end_ - at < window) [[unlikely]] {
    for (int i = 0; i < end_ - at; ++i) stops |= u32{at[i] == delimiter || is_line_end(at[i])} << i;
    return stops | u32{1} << (end_ - at);
  }
  using Bytes [[gnu::vector_size(16)]] = char;
  for (int first = 0; first < window; first += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, at + first, sizeof(bytes));
    stops |= bit_per_byte((bytes == delimiter) | (bytes == '\n') | (bytes == '\r')) << first;
  }
  return stops;
}

const char* Rows::find_end(const char* at, char delimiter) const {
  for (;; at += window) {
    if (const u32 stops = stops_from(at, delimiter); stops != 0) return at + std::countr_zero(stops);
  }
}

// Both split functions return where the row ends.
inline const char* Rows::split_at_separators() {
  const char separator = separator_;
  const char* at = next_;
  std::size_t width = 0;
  u64 filled = 0;
  const char* base = at;
  u32 stops = stops_from(base, separator);
  for (;; ++at) {
    if (fields_.begin() + static_cast<std::ptrdiff_t>(width) == fields_.end()) fields_.resize(2 * width + 1);
    while (stops == 0) stops = stops_from(base += window, separator);
    const char* const stop = base + std::countr_zero(stops);
    stops &= stops - 1;
    // Most fields have no quotes and nothing to trim.
    const auto plain = [](char c) { return static_cast<signed char>(c) > '"'; };
    if (stop == at || (plain(*at) && *at != '=' && plain(stop[-1]))) [[likely]] {
      fields_[width] = {at, stop};
      at = stop;
    } else if (at = take_any_field(at, stop, width); at != stop && at != end_) {
      stops = stops_from(base = at + 1, separator);
    }
    if (!fields_[width++].empty()) ++filled;
    if (at == end_ || *at != separator) break;
  }
  width_ = width;
  filled_ = filled;
  return at;
}

const char* Rows::split_at_blanks() {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  next_ = std::find_if_not(next_, end_, is_blank);
  const char* const end = find_end(next_, '\n');
  std::string_view rest(next_, end);
  take_prefix(rest, "# ");    // a header may be written as a comment
  take_suffix(rest, "  \\");  // pandas marks a header that goes on in another block
  fields_.clear();
  for (rest = trim(rest); !rest.empty() || fields_.empty(); rest = trim(rest)) {
    const std::size_t close = rest.starts_with('"') ? rest.find('"', 1) : std::string_view::npos;
    std::size_t size = close == std::string_view::npos ? 0 : close + 1;
    while (size < rest.size() && (!is_blank(rest[size]) || (separator_ == wide_blanks && rest[size] == ' ' &&
                                                            !is_blank(rest[size + 1])))) {
      ++size;
    }
    const bool quoted = size != 0 && size - 1 == close;
    const bool is_bar = rest.substr(0, size) == "|";  // between columns, in SQL's output and Markdown
    if (!is_bar) fields_.push_back(trim(quoted ? rest.substr(1, size - 2) : rest.substr(0, size)));
    rest.remove_prefix(size);
  }
  width_ = fields_.size();
  filled_ = width_ - std::ranges::count(fields_, std::string_view());
  return end;
}

Rows::Fields Rows::used_fields() const {
  std::size_t count = width_;
  while (count > 0 && fields_[count - 1].empty()) --count;
  return {fields_.data(), count};
}

std::string_view Rows::first_filled() const {
  const Fields all = fields();
  return filled_ == 0 ? "" : *std::ranges::find_if_not(all, &std::string_view::empty);
}

bool Rows::next() {
  if (next_ == end_) return false;
  line_ = next_line_++;
  undoubled_.clear();
  stray_quote_ = false;
  const char* const at = is_aligned(separator_) ? split_at_blanks() : split_at_separators();
  text_ = {next_, at};
  next_ = at == end_ ? at : at + (*at == '\r' && at + 1 != end_ && at[1] == '\n' ? 2 : 1);
  return true;
}

const char* Rows::skip_blanks(const char* at) const {
  while (at != end_ && (*at == ' ' || *at == '\t') && *at != separator_) ++at;
  return at;
}

// The slow path, for a field with quotes or blanks. Returns where it ends, which is `stop` if it is unquoted.
const char* Rows::take_any_field(const char* at, const char* stop, std::size_t index) {
  std::string_view start(skip_blanks(at), end_);
  take_prefix(start, "\uFEFF");  // a byte-order mark, where files were concatenated
  // Exports write ="0700" so that a spreadsheet keeps the leading zero.
  if (take_prefix(start, "\"") || take_prefix(start, "=\"")) {
    if (const char* const later = take_quoted(end_ - start.size(), index)) return later;
    stray_quote_ = true;
  }
  fields_[index] = trim({at, stop});
  return stop;
}

// Returns null if no quote closes the field. A failed search stops within the next field that opens with a
// quote, so stray quotes take linear time in all.
const char* Rows::take_quoted(const char* first, std::size_t index) {
  bool doubled = false;
  bool has_line_end = false;
  const char* close = find_end(first, '"');
  for (; close != end_; close = find_end(close + 1, '"')) {
    if (*close != '"') {
      has_line_end = true;
    } else if (close + 1 != end_ && close[1] == '"') {
      doubled = true;
      ++close;
    } else {
      break;
    }
  }
  if (close == end_) return nullptr;
  const char* const stop = skip_blanks(close + 1);
  if (stop != end_ && *stop != separator_ && !is_line_end(*stop)) return nullptr;

  std::string_view& field = fields_[index] = trim({first, close});
  if (doubled) {
    std::string& text = undoubled_.emplace_front();
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) text += field[i];
    field = text;
  }
  if (has_line_end) next_line_ += count_line_ends({first, close});
  return stop;
}

}  // namespace tally::datasets
