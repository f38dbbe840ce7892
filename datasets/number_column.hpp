// A table's column of numbers, whose decimal mark may be known only when all rows are read.
#pragma once

#include <initializer_list>

#include "datasets/table.hpp"
#include "datasets/written_number.hpp"
#include "harness/api/params.hpp"

namespace tally::datasets {

OptionSpec decimal_option();
char given_decimal_mark(const Params& params);  // by that option, or 0

class NumberColumn {
 public:
  enum class Gaps : u8 { refused, kept };  // missing values, which are kept as NaN, and those not finite

  // The table may lack an optional column, which then holds zeros.
  NumberColumn(const Table& table, std::size_t column, Gaps gaps = Gaps::refused);

  // Calls `read_rows` as Table::read does, and then settles the decimal marks. `columns` are all of the
  // table's columns of numbers.
  static void read_table(Table& table, std::initializer_list<NumberColumn*> columns, char given_mark,
                         const std::function<void(Stretch&)>& read_rows);

  // For `read_rows`: adds the cell of the current row. Throws InputError if it is no number.
  void read(const Stretch& row);

  // Those of each stretch, once the table is read.
  std::vector<std::vector<double>> values() &&;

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
    std::optional<Cell> other_currency;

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
  };

  double read_any_form(const Stretch& row, Part& part) const;
  static void settle(std::initializer_list<NumberColumn*> columns, char given_mark);
  void settle_from_outside(const Evidence& neighbours, char given_mark);
  void resolve(char mark);

  const Table& table_;
  std::size_t column_;
  Gaps gaps_;
  bool percent_;
  std::vector<Part> parts_;
  Facts facts_;  // of the stretches that have been kept
};

}  // namespace tally::datasets
