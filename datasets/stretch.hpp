// The rows of data in one stretch of a table, which one thread reads.
#pragma once

#include "datasets/header.hpp"

namespace tally::datasets {

class Table;

// What the rows up to some place in a table have shown.
struct Progress {
  u64 data_rows = 0;
  u64 empty_rows = 0;
  bool set_apart = false;  // the last row was empty
  u64 first_line = 0;      // of data
  std::size_t first_fields = 0;
  u64 last_line = 0;
  std::string_view last_text;
  u64 data_until = 0;  // no footer starts before this line

  struct Footer {
    u64 rows = 0;
    u64 line = 0;
    u64 suspect_line = 0;  // of its first row that looks like data, or 0
    std::string_view suspect = {};
  } footer;
};

// A `column` is an index into the table's wanted columns.
class Stretch {
 public:
  // Takes those of `rows` that start before `end`. Without `before`, it reads ahead of its turn.
  Stretch(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const Progress* before);

  u64 index() const { return index_; }
  u64 lines() const { return lines_; }  // about as many as it has rows, for reserving memory

  // Moves to the next row of data, past empty rows. False at the footer or the end. Throws InputError.
  bool next();
  u64 line() const { return rows_.line(); }
  std::string_view cell(std::size_t column) const { return rows_.fields()[*header_.places[column]]; }
  u64 word_of(std::string_view part) const { return rows_.word_of(part); }
  // Throws InputError with the file, the line and the column.
  [[noreturn]] void refuse(std::size_t column, const std::string& why) const;

  // The rest is for the table, once `next` has given false.
  Rows ahead() const { return rows_.ahead(); }
  const Progress& progress() const { return progress_; }
  // Whether what it read ahead of its turn holds, now that `whole` has reached it and `rows` come next.
  bool follows(const Progress& whole, const Rows& rows) const;
  void add_to(Progress& whole) const;

 private:
  bool is_short(const Rows& row) const { return row.fields().size() < named_fields_; }
  bool is_empty(const Rows& row) const;
  bool is_note(const Rows& row) const;
  std::size_t width(std::size_t fields) const { return std::max(fields, header_.fields.size()); }
  bool take_footer();
  void check_row() const;

  const Table& table_;
  const Header& header_;
  std::size_t named_fields_;
  u64 index_;
  u64 lines_;
  const char* begin_;
  const char* end_;
  Rows rows_;
  bool in_turn_;
  bool gave_up_ = false;
  Progress progress_;
};

}  // namespace tally::datasets
