// Collects a column of numbers, whose decimal mark may be known only after the last row.
#pragma once

#include "datasets/tables/totals.hpp"

namespace tally::datasets {

std::string two_currencies_message(std::string_view one, std::string_view other);

class NumberColumn {
 public:
  // The table may lack the column, if it is optional. With `percent`, all its cells are divided by 100.
  NumberColumn(const Table& table, std::size_t column, bool percent);

  // Calls `read_rows` as Table::read does, and then settles the decimal marks. `columns` must be all of the
  // table's numeric columns.
  static void read_table(Table& table, std::initializer_list<NumberColumn*> columns, char given_mark,
                         const std::function<void(Chunk&)>& read_rows);

  // For `read_rows`: appends the current row's cell if it is a finite number. If it is not, the caller may
  // add() another value or refuse() it.
  enum class Added : u8 { nothing, number, percentage };
  Added read(const Chunk& chunk);
  void add(const Chunk& chunk, double value) {
    Part& part = parts_[chunk.index()];
    part.last_rows[part.values.size() % part.last_rows.size()] = {chunk.line(), chunk.row().text()};
    part.values.push_back(value);
  }
  [[noreturn]] void refuse(const Chunk& chunk, std::string_view advice = "") const;

  Values values() &&;

 private:
  // The first cell of some kind, or none if `line` is 0.
  struct Example {
    std::string text;
    u64 line = 0;

    explicit operator bool() const { return line != 0; }
    void offer(std::string_view cell, u64 on_line) {
      if (line == 0) *this = {std::string(cell), on_line};
    }
  };
  // What some rows show about the column's format.
  struct Evidence {
    Example point;  // a number only with a decimal point
    Example comma;
    Example ambiguous;  // a different number with each mark
    Example ambiguous_with_comma;
    std::string_view currency;

    char mark() const { return !point == !comma ? '\0' : point ? '.' : ','; }
    void offer(char proven_mark, std::string_view cell, u64 line);
    bool agrees_with(const Evidence& later) const;
    void append(const Evidence& later);
    std::string shown() const;
  };
  // The output of one chunk. The alignment prevents false sharing, since threads write to it for every row.
  struct alignas(128) Part {
    Evidence evidence;
    std::vector<double> values = {};  // an ambiguous one is read with a decimal point
    std::vector<std::pair<u64, double>> with_comma =
        {};  // the index and the other reading of each such value
    std::array<RowText, max_total_rows + 1> last_rows = {};  // a ring buffer
  };

  Added read_formatted(const Chunk& chunk);
  void settle_mark(const Evidence& all_columns, char given_mark);
  char infer_mark(Evidence outside, char given_mark) const;

  const Table& table_;
  std::size_t column_;
  bool percent_;
  std::vector<Part> parts_;
  Evidence evidence_;  // from the chunks merged so far
};

}  // namespace tally::datasets
