// Reads a user's table in parallel, one chunk of lines per task. docs/tables.md has the rules.
// A `column` is an index into the wanted columns. Bad input throws InputError.
#pragma once

#include <functional>

#include "datasets/tables/header.hpp"

namespace tally::datasets {

// Counts the rows of one kind.
struct RowCount {
  u64 rows = 0;
  u64 first_line = 0;

  void add(u64 line, u64 count = 1) {
    if (std::exchange(rows, rows + count) == 0) first_line = line;
  }
};

// What has been seen from the top of a table down to some row.
struct ScanState {
  // The last two are subsets: the data that starts with #, and the notes of other tables that hold a number.
  enum Kind : u8 { data, empty, repeated_header, notes, hash_data, other_data, kinds };

  std::array<RowCount, kinds> counts = {};
  bool after_break = false;  // the last row was not data
  bool ended = false;        // by a footer or another table, until the header comes again
};

class Chunk;

class Table {
 public:
  // Larger chunks cost less to merge, and smaller ones balance the load better.
  static constexpr u64 default_chunk_bytes = u64{1} << 20;

  // `header` was found in `file`, which must outlive the table.
  Table(const File& file, Header header, const Params& params, u64 chunk_bytes = default_chunk_bytes);

  const std::string& name() const { return name_; }
  const Header& header() const { return header_; }
  bool has(std::size_t column) const { return header_.positions[column].has_value(); }
  const std::string& heading(std::size_t column) const { return header_.fields[*header_.positions[column]]; }
  std::string heading_and_units(std::size_t column) const;  // empty if the column is absent
  std::string label(std::size_t column) const;              // its heading in quotes, or else its number
  std::string where(u64 line, std::size_t column) const;    // "<file>, line <n>, column <label>"

  // A row with a known name is data however damaged it is, and a short row without one is a note.
  void set_known_names(std::function<bool(std::string_view)> is_known) { is_known_ = std::move(is_known); }
  bool knows_names() const { return is_known_ != nullptr; }
  bool has_known_name(const Rows& row) const;

  // Speculative parsing: threads call `read_rows` for all chunks at once, each assuming that its chunk starts
  // at a row and follows a row of data. If that was wrong, or `read_rows` threw, the chunk is read again in
  // order, and `read_rows` must replace its output. So the result and the first error are those of one
  // thread.
  void read(const std::function<void(Chunk&)>& read_rows);
  u64 chunk_count() const { return boundaries_.size() - 1; }
  Chunk as_one_chunk() const;

  // These are valid after read().
  const RowCount& count(ScanState::Kind kind) const { return state_.counts[kind]; }
  // Prints which columns were used and which rows were left out. `unused` counts the rows of data that the
  // caller left out, each with its reason: "with no price".
  void report(const std::vector<std::pair<u64, std::string_view>>& unused = {}) const;

 private:
  friend Chunk;

  std::string name_;
  Header header_;
  std::optional<bool> hash_rows_are_comments_;
  std::size_t key_;            // the position of the first numeric column
  std::size_t usual_width_;    // that of the first row with a number there
  std::size_t first_heading_;  // its position, or `key_` if none comes before that
  bool numeric_heading_;       // the key's heading starts like a number
  std::function<bool(std::string_view)> is_known_;
  std::vector<const char*> boundaries_;  // where each chunk starts, and where the last one ends
  ScanState state_;
};

// Iterates over the rows of data that start before `end`, skipping notes, footers and other tables.
class Chunk {
 public:
  Chunk(const Table& table, u64 index, Rows rows, const char* end)
      : table_(table), header_(table.header()), index_(index), rows_(std::move(rows)), end_(end) {}

  u64 index() const { return index_; }
  u64 lines() const { return lines_; }  // an estimate of its rows, for reserving memory

  // Moves to the next row of data, which has a field for each heading. Returns false at the end.
  bool next();
  const Rows& row() const { return rows_; }
  u64 line() const { return rows_.line(); }
  std::string_view cell(std::size_t column) const { return rows_.fields()[*header_.positions[column]]; }
  [[noreturn]] void refuse(std::size_t column, const std::string& why) const {
    reject("{}: {}", table_.where(line(), column), why);
  }

 private:
  friend Table;

  std::string_view key_of(const Rows& row) const { return row.field_or_empty(table_.key_); }
  bool has_value(const Rows& row) const { return header_.fits(row) && is_number(key_of(row)); }
  ScanState::Kind classify_row();
  bool repeats_header(const Rows& row) const;
  bool starts_other_table(const Rows& row, bool after_break) const;
  bool shares_heading(const Rows& row) const;
  bool starts_footer();
  bool is_remark() const;
  void check_row() const;

  const Table& table_;
  const Header& header_;
  u64 index_;
  Rows rows_;
  const char* end_;
  u64 lines_ = 0;
  bool speculative_ = false;
  u64 data_line_ = 0;  // of the row that the last search for more data found
  ScanState state_;
};

std::string counted(u64 count, std::string_view noun);  // "1 row", "2 rows"

}  // namespace tally::datasets
