// A user's table, read by all threads. docs/tables.md has the rules.
#pragma once

#include <functional>

#include "datasets/tables/stretch.hpp"
#include "datasets/tables/table_text.hpp"

namespace tally::datasets {

// A `column` is an index into the wanted columns. Whatever cannot be read throws InputError.
class Table {
 public:
  // Larger stretches cost less to join, and smaller ones share the work more evenly.
  static constexpr u64 usual_stretch_bytes = u64{1} << 20;

  Table(const File& text, const std::vector<WantedColumn>& wanted, u64 stretch_bytes = usual_stretch_bytes)
      : Table(text, find_header(text, wanted), stretch_bytes) {}
  // `header` was found in `text`, which must outlive this.
  Table(const File& text, Header header, u64 stretch_bytes = usual_stretch_bytes);

  const std::string& name() const { return file_.name; }
  const Header& header() const { return header_; }
  bool has(std::size_t column) const { return header_.places[column].has_value(); }
  const std::string& heading(std::size_t column) const { return header_.fields[*header_.places[column]]; }
  std::string heading_and_units(std::size_t column) const;
  std::string label(std::size_t column) const;  // its heading in quotes, or without a header its number
  // "<file>, line <n>, column <label>"
  std::string where(u64 line, std::size_t column) const;

  std::size_t key() const { return key_; }                    // the place of the first column of numbers
  std::size_t usual_fields() const { return usual_fields_; }  // as many as the first row of numbers has

  // A row that holds a name which the reader knows is data, however damaged, and a short one without is not.
  void know_names(std::function<bool(std::string_view)> is_name) { is_name_ = std::move(is_name); }
  bool knows_names() const { return is_name_ != nullptr; }
  bool knows(const Rows& row) const;

  u64 stretches() const { return cuts_.size() - 1; }

  // Threads call `read_rows` for all stretches at once, each on the guess that it starts with a row and
  // that nothing above it matters. Then they are taken in turn. One whose guess was wrong, that threw, or
  // of which `fits` says no, is read again, and `read_rows` must start it afresh. Last, `keep` is told.
  // So the outcome, and the first error, are those of one thread that reads from the top.
  void read(const std::function<void(Stretch&)>& read_rows, const std::function<bool(u64 stretch)>& fits,
            const std::function<void(u64 stretch)>& keep);

  // The rest is for when all rows are read.
  const Progress& progress() const { return progress_; }

  // Visits their cells in the columns that were not wanted.
  void other_cells(const std::function<void(std::string_view cell, u64 line)>& visit) const;

  // Says which columns were taken and which rows left out. `unused` counts the rows of data that the reader
  // left out, each with its reason: "with no price".
  void report(const std::vector<std::pair<u64, std::string_view>>& unused = {}) const;

 private:
  const File& file_;
  Header header_;
  std::size_t key_;
  std::size_t usual_fields_;
  std::function<bool(std::string_view)> is_name_;
  std::vector<const char*> cuts_;  // where each stretch starts, after a line end, and where the last ends
  Progress progress_;
};

std::string counted(u64 count, std::string_view noun);  // "1 row", "2 rows"

}  // namespace tally::datasets
