// A user's table, read by all threads. docs/tables.md has the rules.
#pragma once

#include <functional>

#include "datasets/stretch.hpp"
#include "datasets/table_text.hpp"

namespace tally::datasets {

// A `column` is an index into the wanted columns. Whatever cannot be read throws InputError.
class Table {
 public:
  // Larger stretches cost less to join, and smaller ones share the work more evenly.
  static constexpr u64 usual_stretch_bytes = u64{1} << 20;

  Table(SharedReader reader, const std::vector<WantedColumn>& wanted,
        u64 stretch_bytes = usual_stretch_bytes);
  // `header` was found in `text`.
  Table(File text, Header header, u64 stretch_bytes = usual_stretch_bytes);

  const std::string& name() const { return file_.name; }
  const Header& header() const { return header_; }
  bool has(std::size_t column) const { return header_.places[column].has_value(); }
  const std::string& heading(std::size_t column) const { return header_.fields[*header_.places[column]]; }
  std::string label(std::size_t column) const;  // its heading in quotes, or without a header its number
  // "<file>, line <n>, column <label>"
  std::string where(u64 line, std::size_t column) const;

  u64 stretches() const { return cuts_.size() - 1; }

  // Threads call `read_rows` for all stretches at once, each on the guess that it starts with a row and
  // that nothing above it matters. Then they are taken in turn. One whose guess was wrong, that threw, or
  // of which `fits` says no, is read again, and `read_rows` must start it afresh. Last, `keep` is told.
  // So the outcome, and the first error, are those of one thread that reads from the top.
  void read(const std::function<void(Stretch&)>& read_rows, const std::function<bool(u64 stretch)>& fits,
            const std::function<void(u64 stretch)>& keep);

  // Once all rows are read: visits their cells in the columns that were not wanted.
  void other_cells(const std::function<void(std::string_view cell, u64 line)>& visit) const;

  // Once all rows are read: says which columns were taken and which rows left out. `also_left_out`
  // holds the reader's own counts, such as "2 with no price".
  void report(std::vector<std::string> also_left_out = {}) const;

 private:
  File file_;
  Header header_;
  std::vector<const char*> cuts_;  // where each stretch starts, after a line end, and where the last ends
  Progress progress_;
};

std::string counted(u64 count, std::string_view noun);  // "1 row", "2 rows"

}  // namespace tally::datasets
