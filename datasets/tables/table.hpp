// Reads a user's table in parallel, one chunk of lines per task. docs/tables.md has the rules.
#pragma once

#include <functional>

#include "datasets/tables/chunk.hpp"

namespace tally::datasets {

// A `column` is an index into the wanted columns. Bad input throws InputError.
class Table {
 public:
  // Larger chunks cost less to merge, and smaller ones balance the load better.
  static constexpr u64 default_chunk_bytes = u64{1} << 20;

  // `header` was found in `file`, which must outlive the table.
  Table(const File& file, Header header, u64 chunk_bytes = default_chunk_bytes);

  const std::string& name() const { return name_; }
  const Header& header() const { return header_; }
  bool has(std::size_t column) const { return header_.positions[column].has_value(); }
  const std::string& heading(std::size_t column) const { return header_.fields[*header_.positions[column]]; }
  std::string heading_and_units(std::size_t column) const;  // empty if the column is absent
  std::string label(std::size_t column) const;              // its heading in quotes, or else its number
  std::string where(u64 line, std::size_t column) const;    // "<file>, line <n>, column <label>"

  std::size_t key() const { return key_; }                  // the position of the first numeric column
  std::size_t usual_width() const { return usual_width_; }  // that of the first row with a number there
  // Such as "#2,100" below "1,90". But "#S2" is data, and so is "#2" in a column of text.
  bool is_commented_out(const Rows& row) const;

  // A row with a known name is data however damaged it is, and a short row without one is a note.
  void set_known_names(std::function<bool(std::string_view)> is_known) { is_known_ = std::move(is_known); }
  bool knows_names() const { return is_known_ != nullptr; }
  bool has_known_name(const Rows& row) const;

  u64 chunk_count() const { return boundaries_.size() - 1; }

  // Speculative parsing: threads call `read_rows` for all chunks at once, each assuming that its chunk starts
  // at a row and that nothing above matters. The chunks are then merged in order. If the assumption was
  // wrong, `read_rows` threw, or `try_merge` returns false, the chunk is read again and `read_rows` must
  // replace its earlier output. So the result and the first error are those of a serial reader.
  void read(const std::function<void(Chunk&)>& read_rows, const std::function<bool(u64 chunk)>& try_merge);
  Chunk as_one_chunk() const;

  // These are valid after read().
  const ScanState& state() const { return state_; }
  // Prints which columns were used and which rows were left out. `unused` counts the rows of data that the
  // caller left out, each with its reason: "with no price".
  void report(const std::vector<std::pair<u64, std::string_view>>& unused = {}) const;

 private:
  std::string name_;
  Header header_;
  std::size_t key_;
  std::size_t usual_width_;
  bool has_numeric_first_column_;
  std::function<bool(std::string_view)> is_known_;
  std::vector<const char*> boundaries_;  // where each chunk starts, and where the last one ends
  ScanState state_;
};

std::string counted(u64 count, std::string_view noun);  // "1 row", "2 rows"

}  // namespace tally::datasets
