#include "datasets/tables/number_column.hpp"

#include <fmt/format.h>

#include <cmath>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "datasets/tables/numbers.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

constexpr const char* ask_for_mark = "give the decimal mark with --decimal . or --decimal ,";

const char* mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

}  // namespace

OptionSpec decimal_option() {
  return {"decimal", ".|,", "The decimal mark, where numbers such as 1,234 leave it open"};
}

char given_decimal_mark(const Params& params) {
  const std::string* const mark = text_param(params, decimal_option().name);
  if (mark == nullptr) return 0;
  if (*mark != "." && *mark != ",") throw InputError("--decimal takes '.' or ',', not " + excerpt(*mark));
  return mark->front();
}

std::string two_currencies(std::string_view one, std::string_view other) {
  return fmt::format("the column has both {} and {}; convert them to one currency", printable(one),
                     printable(other));
}

void NumberColumn::Evidence::add(char mark, std::string_view text, u64 line) {
  std::optional<Cell>& first = mark == '.' ? point : comma;
  if (mark != 0 && !first) first = Cell{std::string(text), line};
}

std::string NumberColumn::Evidence::shown() const {
  const auto show = [](const Cell& cell, char mark) {
    return fmt::format("{} on line {} implies a decimal {}", excerpt(cell.text), cell.line, mark_name(mark));
  };
  if (point && comma) return show(*point, '.') + ", but " + show(*comma, ',');
  return show(point ? *point : *comma, mark());
}

NumberColumn::NumberColumn(const Table& table, std::size_t column, bool percent)
    : table_(table), column_(column), percent_(percent), parts_(table.stretches()) {
  if (table.has(column)) facts_.currency = currency_sign_in(table.heading(column));
  if (percent) note(fmt::format("{}: column {} is divided by 100", table.name(), table.label(column)));
}

void NumberColumn::read_table(Table& table, std::initializer_list<NumberColumn*> columns, char given_mark,
                              const std::function<void(Stretch&)>& read_rows) {
  table.read(
      [&](Stretch& rows) {
        for (NumberColumn* column : columns) {
          Part& part = column->parts_[rows.index()] = Part{.facts = column->facts_};
          part.values.reserve(rows.lines());
        }
        read_rows(rows);
      },
      [&](u64 stretch) {
        return std::ranges::all_of(columns, [&](const NumberColumn* column) {
          return column->facts_.agree_with(column->parts_[stretch].facts);
        });
      },
      [&](u64 stretch) {
        for (NumberColumn* column : columns) column->facts_.add(column->parts_[stretch].facts);
      });
  settle(columns, given_mark);
}

Values NumberColumn::values() && {
  Values values;
  for (Part& part : parts_) {
    const u64 count = part.values.size();
    for (u64 i = count - std::min(count, part.last_rows.size()); i < count; ++i)
      values.last_rows.push_back(part.last_rows[i % part.last_rows.size()]);
    values.parts.push_back(std::move(part.values));
  }
  return values;
}

bool NumberColumn::Facts::agree_with(const Facts& later) const {
  return !(evidence.point && later.evidence.comma) && !(evidence.comma && later.evidence.point) &&
         (currency.empty() || later.currency.empty() || currency == later.currency);
}

void NumberColumn::Facts::add(const Facts& later) {
  if (!evidence.point) evidence.point = later.evidence.point;
  if (!evidence.comma) evidence.comma = later.evidence.comma;
  if (!doubt) doubt = later.doubt;
  if (!doubtful_comma) doubtful_comma = later.doubtful_comma;
  if (currency.empty()) currency = later.currency;
}

NumberColumn::Added NumberColumn::read(const Stretch& row) {
  const std::string_view cell = row.cell(column_);
  // Most cells are plain, and can tell nothing new about the mark.
  const double value = read_plain_number(cell, row.word_of(cell), parts_[row.index()].facts.evidence.mark());
  if (!std::isfinite(value)) return read_any_form(row);
  add(row, percent_ ? value / 100 : value);
  return percent_ ? Added::percentage : Added::number;
}

[[gnu::noinline]] NumberColumn::Added NumberColumn::read_any_form(const Stretch& row) {
  const std::string_view cell = row.cell(column_);
  if (std::ranges::none_of(cell, is_digit)) return Added::nothing;
  Part& part = parts_[row.index()];
  const WrittenNumber number = read_written_number(cell, part.scratch);
  if (!number.with_point && !number.with_comma) return Added::nothing;
  Facts& facts = part.facts;
  Evidence& evidence = facts.evidence;
  evidence.add(number.mark(), cell, row.line());
  if (evidence.point && evidence.comma) row.refuse(column_, evidence.shown() + "; a column must keep to one");
  if (facts.currency.empty()) facts.currency = number.currency;
  if (!number.currency.empty() && number.currency != facts.currency)
    row.refuse(column_, two_currencies(facts.currency, number.currency));

  const double divisor = percent_ || number.percent ? 100 : 1;
  const double value = evidence.comma ? *number.with_comma : *number.with_point;
  if (!std::isfinite(value)) return Added::nothing;
  if (evidence.mark() == 0 && number.with_point != number.with_comma) {
    if (!facts.doubt) facts.doubt = Cell{std::string(cell), row.line()};
    if (!facts.doubtful_comma && cell.find(',') != std::string_view::npos)
      facts.doubtful_comma = Cell{std::string(cell), row.line()};
    part.doubts.push_back({part.values.size(), *number.with_comma / divisor});
  }
  add(row, value / divisor);
  return divisor == 1 ? Added::number : Added::percentage;
}

void NumberColumn::refuse(const Stretch& row, std::string_view advice) const {
  const std::string_view cell = row.cell(column_);
  row.refuse(column_, fmt::format("{} is not a {}number{}{}", excerpt(cell), is_number(cell) ? "finite " : "",
                                  advice_on_encoding(cell), advice));
}

void NumberColumn::settle(std::initializer_list<NumberColumn*> columns, char given_mark) {
  Evidence all;
  for (const NumberColumn* column : columns) {
    if (!all.point) all.point = column->facts_.evidence.point;
    if (!all.comma) all.comma = column->facts_.evidence.comma;
  }
  for (NumberColumn* column : columns) {
    const char own = column->facts_.evidence.mark();
    if (own == 0) {
      if (column->facts_.doubt) column->settle_from_outside(all, given_mark);
      continue;
    }
    column->resolve(own);
    if (given_mark != 0 && given_mark != own) {
      note(fmt::format("{}: --decimal does not apply to column {}, where {}", column->table_.name(),
                       column->table_.label(column->column_), column->facts_.evidence.shown()));
    }
  }
}

// One --decimal serves several files, so it yields to columns that are known to be numbers. It overrules
// the other columns, in which a date or a code can pass for a number.
void NumberColumn::settle_from_outside(const Evidence& neighbours, char given_mark) {
  Evidence evidence = neighbours;
  if (!evidence.point && !evidence.comma && given_mark == 0) {
    std::string scratch;
    table_.other_cells([&](std::string_view cell, u64 line) {
      const bool may_be_month = cell.find('.') <= 2 && is_year(cell.substr(cell.find('.') + 1));  // 01.2024
      if (!may_be_month) evidence.add(read_written_number(cell, scratch).mark(), cell, line);
    });
  }
  const auto about = [&](const Cell& cell) {
    return table_.where(cell.line, column_) + ": " + excerpt(cell.text);
  };
  char mark = evidence.mark();
  if (mark != 0) {
    note(fmt::format("{} is read with a decimal {}, since {}", about(*facts_.doubt), mark_name(mark),
                     evidence.shown()));
  } else if (given_mark != 0) {
    mark = given_mark;
  } else if (evidence.point) {
    throw InputError(
        fmt::format("{} is ambiguous: {}; {}", about(*facts_.doubt), evidence.shown(), ask_for_mark));
  } else if (facts_.doubtful_comma || table_.header().rows.separator() == ';') {
    // Those who part cells by semicolons mostly write a decimal comma.
    throw InputError(fmt::format("{} is ambiguous: its {} may mark decimals or thousands; {}",
                                 about(facts_.doubtful_comma.value_or(*facts_.doubt)),
                                 facts_.doubtful_comma ? "comma" : "point", ask_for_mark));
  } else {
    note(about(*facts_.doubt) + " is read with a decimal point");
  }
  resolve(mark);
}

void NumberColumn::resolve(char mark) {
  if (mark != ',') return;
  for (Part& part : parts_) {
    for (const Doubt& doubt : part.doubts) part.values[doubt.index] = doubt.with_comma;
  }
}

}  // namespace tally::datasets
