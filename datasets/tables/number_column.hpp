// A table's column of numbers, whose decimal mark may be known only when all rows are read.
#pragma once

#include <array>
#include <initializer_list>

#include "datasets/tables/table.hpp"
#include "datasets/tables/totals.hpp"
#include "datasets/tables/written_number.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

OptionSpec decimal_option();
char given_decimal_mark(const Params& params);  // by that option, or 0

std::string two_currencies(std::string_view one, std::string_view other);  // as a message

class NumberColumn {
 public:
  // The table may lack the column, if it is optional. With `percent`, all its cells are hundredths.
  NumberColumn(const Table& table, std::size_t column, bool percent);

  // Calls `read_rows` as Table::read does, and then settles the decimal marks. `columns` are all of the
  // table's columns of numbers.
  static void read_table(Table& table, std::initializer_list<NumberColumn*> columns, char given_mark,
                         const std::function<void(Stretch&)>& read_rows);

  // For `read_rows`: adds the cell of the current row if it is a finite number, and says whether it was.
  enum class Added : u8 { nothing, number, percentage };
  Added read(const Stretch& row);
  // Or else one of these may follow.
  void add(const Stretch& row, double value) {
    Part& part = parts_[row.index()];
    part.last_rows[part.values.size() % part.last_rows.size()] = {row.line(), row.row().text()};
    part.values.push_back(value);
  }
  [[noreturn]] void refuse(const Stretch& row, std::string_view advice = "") const;

  // Those of each stretch, once the table is read.
  Values values() &&;

 private:
  struct Cell {
    std::string text;
    u64 line = 0;
  };
  // The first cells that prove a decimal point and a decimal comma.
  struct Evidence {
    std::optional<Cell> point;
    std::optional<Cell> comma;

    void add(char mark, std::string_view text, u64 line);
    char mark() const { return point.has_value() == comma.has_value() ? '\0' : point ? '.' : ','; }
    std::string shown() const;
  };
  // The first of each in some rows.
  struct Facts {
    Evidence evidence;
    std::optional<Cell> doubt;
    std::optional<Cell> doubtful_comma;
    std::string_view currency;

    bool agree_with(const Facts& later) const;
    void add(const Facts& later);
  };
  // A value that is stored as it reads with a decimal point, and reads otherwise with a comma.
  struct Doubt {
    u64 index;
    double with_comma;
  };
  // One stretch's. No two share a cache line, since threads write to them for every row.
  struct alignas(128) Part {
    Facts facts;
    std::vector<double> values = {};
    std::vector<Doubt> doubts = {};
    std::string scratch = {};
    std::array<RowText, most_totals + 1> last_rows = {};  // a ring
  };

  Added read_any_form(const Stretch& row);
  static void settle(std::initializer_list<NumberColumn*> columns, char given_mark);
  void settle_from_outside(const Evidence& neighbours, char given_mark);
  void resolve(char mark);

  const Table& table_;
  std::size_t column_;
  bool percent_;
  std::vector<Part> parts_;
  Facts facts_;  // of the stretches that have been kept
};

}  // namespace tally::datasets
