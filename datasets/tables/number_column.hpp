// Collects a column of numbers, whose decimal mark may be known only after the last row.
#pragma once

#include "datasets/tables/totals.hpp"

namespace tally::datasets {

// The first two distinct cells of some kind, with their lines.
struct Examples : std::vector<std::pair<std::string, u64>> {
  void add(std::string_view cell, u64 line) {
    if (empty() || (size() == 1 && front().first != cell)) emplace_back(cell, line);
  }
  void append(const Examples& later) {
    for (const auto& [cell, line] : later) add(cell, line);
  }
};

// Throws InputError if there are two.
void check_currencies(const Examples& currencies, const Table& table, std::size_t column,
                      std::string_view advice = "");

class NumberColumn {
 public:
  // The table may lack the column, if it is optional. With `percent`, all its cells are divided by 100.
  NumberColumn(const Table& table, std::size_t column, bool percent);

  // These are for Table::read. read() appends the current row's cell if it is a finite number. If it is not,
  // the caller may add() another value or refuse() it.
  enum class Added : u8 { nothing, number, percentage };
  void start(const Chunk& chunk) { (parts_[chunk.index()] = Part()).values.reserve(chunk.lines()); }
  Added read(const Chunk& chunk);
  void add(const Chunk& chunk, double value) {
    Part& part = parts_[chunk.index()];
    part.last_rows[part.values.size() % max_footer_rows] = {chunk.line(), chunk.row().text()};
    part.values.push_back(value);
  }
  [[noreturn]] void refuse(const Chunk& chunk, std::string_view advice = "") const;

  // Settles the decimal mark, or throws InputError. `given_mark` is that of --decimal, or 0. `beside_commas`
  // says that another file of the input has decimal commas.
  Values values(char given_mark, bool beside_commas = false) &&;

 private:
  // The cells that are numbers with only one of the decimal marks.
  struct Marks {
    Examples point;
    Examples comma;

    char mark() const { return point.empty() == comma.empty() ? '\0' : comma.empty() ? '.' : ','; }
    void add(char proven, std::string_view cell, u64 line) {
      if (proven != 0) (proven == '.' ? point : comma).add(cell, line);
    }
    std::string shown() const;
  };
  // The output of one chunk. The alignment prevents false sharing, since threads write to it for every row.
  struct alignas(128) Part {
    Marks marks;
    Examples currencies;
    Examples open_point;  // such as 1.234, which is another number with a decimal comma
    Examples open_comma;
    std::vector<double> values;                      // an open one is read with a decimal point
    std::vector<std::pair<u64, double>> with_comma;  // its index and its other reading
    std::array<std::pair<u64, std::string_view>, max_footer_rows> last_rows;  // a ring of lines and texts
  };

  Added read_formatted(const Chunk& chunk);
  Marks marks_of_others(bool in_use) const;
  bool may_group_by_points(const Part& all) const;
  char settle_mark(const Part& all, char given_mark, bool beside_commas) const;

  const Table& table_;
  std::size_t column_;
  bool percent_;
  std::vector<Part> parts_;
};

}  // namespace tally::datasets
