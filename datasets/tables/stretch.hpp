// The rows of data in one stretch of a table, which one thread reads.
#pragma once

#include "datasets/tables/header.hpp"

namespace tally::datasets {

class Table;

// What the rows up to some place in a table have shown.
struct Progress {
  u64 data_rows = 0;
  u64 empty_rows = 0;
  u64 repeated_rows = 0;    // of the header and its units
  u64 other_rows = 0;       // notes, and the rows of other tables
  u64 other_line = 0;       // of the first
  u64 other_numbers = 0;    // how many rows of other tables hold one
  bool set_apart = false;   // the last row was no data
  bool elsewhere = false;   // it was in another table
  u64 seen_until = 0;       // above this line it is known
  bool data_below = false;  // whether more data follows

  void add(const Progress& later);
};

// A `column` is an index into the table's wanted columns.
class Stretch {
 public:
  // Takes those of `rows` that start before `end`. Without `before`, it reads ahead of its turn, as if a
  // row of data lay above it.
  Stretch(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const Progress* before);

  u64 index() const { return index_; }
  u64 lines() const { return lines_; }  // about as many as it has rows, for reserving memory

  // Moves to the next row of data, which has a field for each heading. False at the end. Throws InputError.
  bool next();
  const Rows& row() const { return rows_; }
  u64 line() const { return rows_.line(); }
  std::string_view cell(std::size_t column) const { return rows_.fields()[*header_.places[column]]; }
  u64 word_of(std::string_view part) const { return rows_.word_of(part); }
  // Throws InputError with the file, the line and the column.
  [[noreturn]] void refuse(std::size_t column, const std::string& why) const;

  // The rest is for the table, once `next` has given false.
  const Progress& progress() const { return progress_; }
  // Whether what it read ahead of its turn holds, now that `whole` has reached it and `rows` come next.
  bool follows(const Progress& whole, const Rows& rows) const {
    return !gave_up_ && begin_ == rows.rest().data() && !whole.set_apart;
  }

 private:
  // Between blanks, prose has any number of fields.
  bool is_misfit(const Rows& row) const {
    const std::size_t fields = row.fields().size();
    return fields < header_.named_fields || (fields > header_.named_fields && is_aligned(row.separator()));
  }
  std::string_view key_of(const Rows& row) const {
    return key_ < row.fields().size() ? row.fields()[key_] : "";
  }
  bool is_data();
  bool leave_out();
  bool repeats_header(const Rows& row) const;
  bool begins_table(const Rows& row, bool set_apart) const;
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
  bool in_turn_;
  bool gave_up_ = false;
  Progress progress_;
};

}  // namespace tally::datasets
