// Delimited text as rows of fields.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "datasets/tables/eight_bytes.hpp"

namespace tally::datasets {

inline constexpr char no_separator = '\0';  // no table holds one, so each row is one field
// For columns that are aligned: any run of spaces and tabs, or only one that is more than a space.
inline constexpr char blanks = ' ';
inline constexpr char wide_blanks = '\1';
constexpr bool is_aligned(char separator) { return separator == blanks || separator == wide_blanks; }

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
u64 count_line_ends(std::string_view text);

// A row ends with LF, CR LF or CR. A field in double quotes may hold those, the separator and doubled
// quotes; between blanks, it may hold only blanks.
class Rows {
 public:
  using Fields = std::span<const std::string_view>;

  // `text` starts on line `first_line` of its file, and must outlive this.
  Rows(std::string_view text, char separator, u64 first_line = 1)
      : next_(text.data()), end_(text.data() + text.size()), separator_(separator), next_line_(first_line) {}

  bool next();                                                     // false at the end
  Rows ahead() const { return {rest(), separator_, next_line_}; }  // the rows after this one
  std::string_view rest() const { return {next_, end_}; }          // and their text
  u64 next_line() const { return next_line_; }

  char separator() const { return separator_; }
  u64 line() const { return line_; }  // where the row starts
  std::string_view text() const { return text_; }
  // Trimmed, without their quotes, and valid until the next row.
  Fields fields() const { return {fields_.data(), width_}; }
  u64 filled() const { return filled_; }  // how many of them are not empty
  std::size_t named() const;              // how many there are up to the last of those
  // A quote opens a field and does not close it. That field is then read as plain text, which is good
  // enough for a title.
  bool stray_quote() const { return stray_quote_; }

  // The first eight bytes of a field, or of a part of one, padded with zeros.
  u64 word_of(std::string_view part) const {
    const u64 count = std::min(part.size(), sizeof(u64));
    const char* const first = std::to_address(part.begin());
    if (doubled_.empty() && end_ - first >= 8) return load_word(first) & first_bytes[count];
    u64 word = 0;
    part.copy(reinterpret_cast<char*>(&word), count);
    return word;
  }

 private:
  const char* split_at_separators();
  const char* split_at_blanks();
  const char* skip_blanks(const char* at) const;
  u32 stops_from(const char* at, char last) const;
  const char* find_end(const char* at, char last) const;
  const char* take_any_field(const char* at, const char* stop, std::size_t index);
  const char* take_quoted(const char* first, std::size_t index);
  void undouble_quotes();

  const char* next_;
  const char* end_;
  char separator_;
  u64 next_line_;
  u64 line_ = 0;
  std::string_view text_;
  std::vector<std::string_view> fields_;  // as many as the widest row so far needed, or more
  std::size_t width_ = 0;
  u64 filled_ = 0;
  bool stray_quote_ = false;
  std::vector<std::size_t> doubled_;  // the fields that hold doubled quotes
  std::vector<char> undoubled_;       // and their text
};

}  // namespace tally::datasets
