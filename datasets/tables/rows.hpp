// The CSV tokenizer: splits delimited text into rows of fields.
#pragma once

#include <forward_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "datasets/formats/strings.hpp"
#include "datasets/formats/swar.hpp"

namespace tally::datasets {

inline constexpr char no_separator = '\0';  // no table holds one, so each row is one field
// Aligned columns are split at any run of spaces and tabs, or only at runs other than a single space.
inline constexpr char blanks = ' ';
inline constexpr char wide_blanks = '\1';
constexpr bool is_aligned(char separator) { return separator == blanks || separator == wide_blanks; }

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
u64 count_line_ends(std::string_view text);

// A cursor over rows, which end with LF, CR LF or CR. A field in double quotes may hold line ends, the
// separator and doubled quotes. In aligned columns, quotes protect only blanks.
class Rows {
 public:
  using Fields = std::span<const std::string_view>;

  // `text` starts on line `first_line` of its file, and must outlive this.
  Rows(std::string_view text, char separator, u64 first_line = 1)
      : next_(text.data()), end_(text.data() + text.size()), separator_(separator), next_line_(first_line) {}

  bool next();  // returns false at the end

  // New cursors, whose next() gives the row after the current one, or the current one again.
  Rows ahead() const { return {rest(), separator_, next_line_}; }
  Rows again() const { return {{text_.begin(), rest().end()}, separator_, line_}; }
  std::string_view rest() const { return {next_, end_}; }
  u64 next_line() const { return next_line_; }

  char separator() const { return separator_; }
  u64 line() const { return line_; }  // where the row starts
  std::string_view text() const { return text_; }
  // The fields are trimmed and unquoted, and stay valid until next(). A copy of the cursor does not own them.
  Fields fields() const { return {fields_.data(), width_}; }
  std::size_t width() const { return width_; }
  std::string_view field_or_empty(std::size_t i) const { return i < width_ ? fields_[i] : ""; }
  u64 filled() const { return filled_; }  // how many fields are not empty
  std::string_view first_filled() const;  // empty if all are
  // The fields without the empty ones at the end, which spreadsheets add as padding.
  Fields used_fields() const;
  std::size_t used_width() const { return used_fields().size(); }
  // Whether a quote opens a field and is never closed. The field is then read as plain text, which is good
  // enough for a title.
  bool stray_quote() const { return stray_quote_; }

  // The first eight bytes of a field, or of a part of one, padded with zeros.
  u64 first_word(std::string_view part) const {
    const u64 count = std::min(part.size(), sizeof(u64));
    const char* const first = std::to_address(part.begin());
    if (undoubled_.empty() && end_ - first >= 8) return load_word(first) & first_bytes[count];
    u64 word = 0;
    part.copy(reinterpret_cast<char*>(&word), count);
    return word;
  }

 private:
  const char* split_at_separators();
  const char* split_at_blanks();
  const char* skip_blanks(const char* at) const;
  u32 stops_from(const char* at, char delimiter) const;
  const char* find_end(const char* at, char delimiter) const;
  const char* take_any_field(const char* at, const char* stop, std::size_t index);
  const char* take_quoted(const char* first, std::size_t index);

  const char* next_;
  const char* end_;
  char separator_;
  u64 next_line_;
  u64 line_ = 0;
  std::string_view text_;
  std::vector<std::string_view> fields_;  // never shrinks, so only the first `width_` are valid
  std::size_t width_ = 0;
  u64 filled_ = 0;
  bool stray_quote_ = false;
  std::forward_list<std::string> undoubled_;  // the text of the fields that had doubled quotes
};

// Moves a new cursor onto its first row.
inline Rows first_of(Rows rows) {
  rows.next();
  return rows;
}

}  // namespace tally::datasets
