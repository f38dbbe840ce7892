// Iterates over the rows of data in one chunk of a table, skipping notes, footers and other tables.
#pragma once

#include "datasets/tables/header.hpp"

namespace tally::datasets {

class Table;

// What has been seen from the top of a table down to some row.
struct ScanState {
  u64 data_rows = 0;
  u64 empty_rows = 0;
  u64 repeated_header_rows = 0;
  u64 ignored_rows = 0;  // notes, and the rows of other tables
  u64 first_ignored_line = 0;
  u64 other_table_rows = 0;  // the ignored rows of other tables that hold a number
  bool after_break = false;  // the last row was not data
  bool in_other_table = false;
  // Caches the last search for more data, which holds for the rows above line `searched_until`.
  u64 searched_until = 0;
  bool data_below = false;

  void append(const ScanState& later);
};

// A `column` is an index into the table's wanted columns.
class Chunk {
 public:
  // Covers the rows that start before `end`. If `before` is null, the chunk is read speculatively, as if a
  // row of data lay above it.
  Chunk(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const ScanState* before);

  u64 index() const { return index_; }
  u64 lines() const { return lines_; }  // an estimate of its rows, for reserving memory

  // Moves to the next row of data, which has a field for each heading. Returns false at the end.
  bool next();
  const Rows& row() const { return rows_; }
  u64 line() const { return rows_.line(); }
  std::string_view cell(std::size_t column) const { return rows_.fields()[*header_.positions[column]]; }
  // Throws InputError with the file, the line and the column.
  [[noreturn]] void refuse(std::size_t column, const std::string& why) const;

  const ScanState& state() const { return state_; }
  // Whether a speculative read was right, given the true state and position at the chunk's start.
  bool follows(const ScanState& before, const Rows& rows) const {
    return !abandoned_ && begin_ == rows.rest().data() && !before.after_break;
  }

 private:
  // In aligned columns, a line of prose splits into any number of fields.
  bool has_wrong_width(const Rows& row) const {
    return row.width() < header_.used_width ||
           (row.width() > header_.used_width && is_aligned(row.separator()));
  }
  std::string_view key_of(const Rows& row) const { return row.field_or_empty(key_); }
  bool classify_row();
  bool ignore_row();
  bool repeats_header(const Rows& row) const;
  bool starts_other_table(const Rows& row, bool after_break) const;
  bool is_footer();
  bool is_note() const;
  void check_row() const;

  const Table& table_;
  const Header& header_;
  std::size_t key_;
  u64 index_;
  u64 lines_;
  const char* begin_;
  const char* end_;
  Rows rows_;
  bool speculative_;
  bool abandoned_ = false;
  ScanState state_;
};

}  // namespace tally::datasets
