#include "datasets/number_column.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "datasets/cells.hpp"
#include "datasets/numbers.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

constexpr const char* advice = "give the decimal mark with --decimal . or --decimal ,";

const char* mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

// The % of "95% CI" or "top 10% of trades" belongs to a number within the heading, and is no unit.
bool says_percent(std::string_view heading) {
  for (std::size_t at = 0; (at = heading.find('%', at)) != std::string_view::npos; ++at) {
    if (at == 0 || !is_digit(heading[at - 1]) || !heading.substr(at).starts_with("% ")) return true;
  }
  return false;
}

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

NumberColumn::NumberColumn(const Table& table, std::size_t column, Gaps gaps)
    : table_(table),
      column_(column),
      gaps_(gaps),
      percent_(table.has(column) && says_percent(table.heading(column))),
      parts_(table.stretches()) {
  if (percent_)
    note(fmt::format("{}: column {} is divided by 100", table.name(), excerpt(table.heading(column))));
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

std::vector<std::vector<double>> NumberColumn::values() && {
  std::vector<std::vector<double>> values;
  values.reserve(parts_.size());
  for (Part& part : parts_) values.push_back(std::move(part.values));
  return values;
}

bool NumberColumn::Facts::agree_with(const Facts& later) const {
  return !(evidence.point && later.evidence.comma) && !(evidence.comma && later.evidence.point) &&
         (other_currency || currency.empty() || later.currency.empty() || currency == later.currency);
}

void NumberColumn::Facts::add(const Facts& later) {
  if (!evidence.point) evidence.point = later.evidence.point;
  if (!evidence.comma) evidence.comma = later.evidence.comma;
  if (!doubt) doubt = later.doubt;
  if (!doubtful_comma) doubtful_comma = later.doubtful_comma;
  if (currency.empty()) currency = later.currency;
  if (!other_currency) other_currency = later.other_currency;
}

void NumberColumn::read(const Stretch& row) {
  Part& part = parts_[row.index()];
  if (!table_.has(column_)) return part.values.push_back(0);
  const std::string_view cell = row.cell(column_);
  // Most cells are plain, and can tell nothing new about the mark.
  const double value = read_plain_number(cell, row.word_of(cell), part.facts.evidence.mark());
  part.values.push_back(!std::isfinite(value) ? read_any_form(row, part) : percent_ ? value / 100 : value);
}

[[gnu::noinline]] double NumberColumn::read_any_form(const Stretch& row, Part& part) const {
  const std::string_view cell = row.cell(column_);
  if (gaps_ == Gaps::kept && is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
  if (cell.empty()) row.refuse(column_, "the cell is empty, and needs a number");
  const auto if_kept = [&](double not_finite) {
    if (gaps_ == Gaps::refused) row.refuse(column_, excerpt(cell) + " is not a finite number");
    return not_finite;
  };
  const WrittenNumber number = read_written_number(cell, part.scratch);
  if (!number.with_point && !number.with_comma) {
    if (const auto value = read_nan_or_infinity(cell)) return if_kept(*value);
    row.refuse(column_, excerpt(cell) + " is not a number");
  }
  Facts& facts = part.facts;
  Evidence& evidence = facts.evidence;
  evidence.add(number.mark(), cell, row.line());
  if (evidence.point && evidence.comma) row.refuse(column_, evidence.shown() + "; a column must keep to one");
  if (facts.currency.empty()) facts.currency = number.currency;
  if (!number.currency.empty() && number.currency != facts.currency && !facts.other_currency)
    facts.other_currency = Cell{std::string(number.currency), row.line()};

  const double divisor = percent_ || number.percent ? 100 : 1;
  const double value = evidence.comma ? *number.with_comma : *number.with_point;
  if (!std::isfinite(value)) return if_kept(value);
  if (evidence.mark() == 0 && number.with_point != number.with_comma) {
    if (!facts.doubt) facts.doubt = Cell{std::string(cell), row.line()};
    if (!facts.doubtful_comma && cell.find(',') != std::string_view::npos)
      facts.doubtful_comma = Cell{std::string(cell), row.line()};
    part.doubts.push_back({part.values.size(), *number.with_comma / divisor});
  }
  return value / divisor;
}

void NumberColumn::settle(std::initializer_list<NumberColumn*> columns, char given_mark) {
  Evidence all;
  for (const NumberColumn* column : columns) {
    if (!all.point) all.point = column->facts_.evidence.point;
    if (!all.comma) all.comma = column->facts_.evidence.comma;
    if (const std::optional<Cell>& other = column->facts_.other_currency) {
      warn(fmt::format("{}: the column has both {} and {}, and currencies are not converted",
                       column->table_.where(other->line, column->column_), column->facts_.currency,
                       other->text));
    }
  }
  for (NumberColumn* column : columns) {
    const char own = column->facts_.evidence.mark();
    if (own == 0) {
      if (column->facts_.doubt) column->settle_from_outside(all, given_mark);
      continue;
    }
    column->resolve(own);
    if (given_mark != 0 && given_mark != own) {
      warn(fmt::format("{}: --decimal does not apply to column {}, where {}", column->table_.name(),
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
      evidence.add(read_written_number(cell, scratch).mark(), cell, line);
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
    throw InputError(fmt::format("{} is ambiguous: {}; {}", about(*facts_.doubt), evidence.shown(), advice));
  } else if (facts_.doubtful_comma) {
    throw InputError(fmt::format("{} is ambiguous: its comma may mark decimals or thousands; {}",
                                 about(*facts_.doubtful_comma), advice));
  } else {
    note(about(*facts_.doubt) + " is read with a decimal point; if that marks thousands, add --decimal ,");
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
