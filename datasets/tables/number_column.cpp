#include "datasets/tables/number_column.hpp"

#include <cmath>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/plain_number.hpp"
#include "datasets/tables/formatted_number.hpp"
#include "datasets/tables/row_kinds.hpp"

namespace tally::datasets {
namespace {

const char* mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

// Such as 01.2024, or 24.12 in a file with semicolons.
bool may_be_date(std::string_view cell, char separator) {
  const std::size_t point = cell.find('.');
  if (point > 2) return false;
  const auto is_up_to = [](std::string_view part, double most) {
    const double number = part.size() <= 2 && all_digits(part) ? parse_number(part).value_or(0) : 0;
    return number >= 1 && number <= most;
  };
  const std::string_view second = cell.substr(point + 1);
  return is_year(second) || (separator == ';' && is_up_to(cell.substr(0, point), 31) && is_up_to(second, 12));
}

}  // namespace

std::string two_currencies_message(std::string_view one, std::string_view other) {
  return fmt::format("the column has both {} and {}; convert them to one currency", printable(one),
                     printable(other));
}

void NumberColumn::Evidence::offer(char proven_mark, std::string_view cell, u64 line) {
  if (proven_mark != 0) (proven_mark == '.' ? point : comma).offer(cell, line);
}

bool NumberColumn::Evidence::agrees_with(const Evidence& later) const {
  return !(point && later.comma) && !(comma && later.point) &&
         (currency.empty() || later.currency.empty() || currency == later.currency);
}

void NumberColumn::Evidence::append(const Evidence& later) {
  if (!point) point = later.point;
  if (!comma) comma = later.comma;
  if (!ambiguous) ambiguous = later.ambiguous;
  if (!ambiguous_with_comma) ambiguous_with_comma = later.ambiguous_with_comma;
  if (currency.empty()) currency = later.currency;
}

std::string NumberColumn::Evidence::shown() const {
  const auto show = [](const Example& cell, char mark) {
    return fmt::format("{} on line {} implies a decimal {}", excerpt(cell.text), cell.line, mark_name(mark));
  };
  return point && comma ? show(point, '.') + ", but " + show(comma, ',')
                        : show(point ? point : comma, mark());
}

NumberColumn::NumberColumn(const Table& table, std::size_t column, bool percent)
    : table_(table), column_(column), percent_(percent), parts_(table.chunk_count()) {
  if (table.has(column)) evidence_.currency = currency_sign_in(table.heading(column));
  if (percent) note(fmt::format("{}: column {} is divided by 100", table.name(), table.label(column)));
}

void NumberColumn::read_table(Table& table, std::initializer_list<NumberColumn*> columns, char given_mark,
                              const std::function<void(Chunk&)>& read_rows) {
  const auto read_chunk = [&](Chunk& chunk) {
    for (NumberColumn* column : columns) {
      Part& part = column->parts_[chunk.index()] = Part{column->evidence_};
      part.values.reserve(chunk.lines());
    }
    read_rows(chunk);
  };
  table.read(read_chunk, [&](u64 chunk) {
    for (const NumberColumn* column : columns) {
      if (!column->evidence_.agrees_with(column->parts_[chunk].evidence)) return false;
    }
    for (NumberColumn* column : columns) column->evidence_.append(column->parts_[chunk].evidence);
    return true;
  });
  Evidence all_columns;
  for (const NumberColumn* column : columns) all_columns.append(column->evidence_);
  for (NumberColumn* column : columns) column->settle_mark(all_columns, given_mark);
}

Values NumberColumn::values() && {
  Values values;
  for (Part& part : parts_) {
    const u64 count = part.values.size();
    for (u64 i = count - std::min(count, part.last_rows.size()); i < count; ++i)
      values.last_rows.emplace_back(part.last_rows[i % part.last_rows.size()], part.values[i]);
    values.parts.push_back(std::move(part.values));
  }
  auto& last = values.last_rows;
  last.erase(last.begin(), last.end() - std::min<i64>(std::ssize(last), max_total_rows + 1));
  return values;
}

NumberColumn::Added NumberColumn::read(const Chunk& chunk) {
  const std::string_view cell = chunk.cell(column_);
  // The fast path: most cells are plain numbers, which add no evidence.
  const double value =
      parse_plain_number(cell, chunk.row().first_word(cell), parts_[chunk.index()].evidence.mark());
  if (!std::isfinite(value)) return read_formatted(chunk);
  add(chunk, percent_ ? value / 100 : value);
  return percent_ ? Added::percentage : Added::number;
}

[[gnu::noinline]] NumberColumn::Added NumberColumn::read_formatted(const Chunk& chunk) {
  const std::string_view cell = chunk.cell(column_);
  if (std::ranges::none_of(cell, is_digit)) return Added::nothing;
  const FormattedNumber number = parse_formatted_number(cell);
  if (!number.is_valid()) return Added::nothing;
  Part& part = parts_[chunk.index()];
  Evidence& evidence = part.evidence;
  evidence.offer(number.mark(), cell, chunk.line());
  if (evidence.point && evidence.comma)
    chunk.refuse(column_, evidence.shown() + "; a column must keep to one");
  if (evidence.currency.empty()) evidence.currency = number.currency;
  if (!number.currency.empty() && number.currency != evidence.currency)
    chunk.refuse(column_, two_currencies_message(evidence.currency, number.currency));

  const double divisor = percent_ || number.percent ? 100 : 1;
  const double value = evidence.comma ? *number.with_comma : *number.with_point;
  if (!std::isfinite(value)) return Added::nothing;
  if (evidence.mark() == 0 && number.with_point != number.with_comma) {
    evidence.ambiguous.offer(cell, chunk.line());
    if (contains(cell, ",")) evidence.ambiguous_with_comma.offer(cell, chunk.line());
    part.with_comma.emplace_back(part.values.size(), *number.with_comma / divisor);
  }
  add(chunk, value / divisor);
  return divisor == 1 ? Added::number : Added::percentage;
}

void NumberColumn::refuse(const Chunk& chunk, std::string_view advice) const {
  const std::string_view cell = chunk.cell(column_);
  if (chunk.row().used_width() > 1 && has_only_labels(chunk.row()) && chunk.state().data_rows > 1)
    advice = "; if another table starts here, put an empty row above it";
  chunk.refuse(column_, fmt::format("{} is not a {}number{}{}", excerpt(cell),
                                    is_number(cell) ? "finite " : "", advice_on_encoding(cell), advice));
}

void NumberColumn::settle_mark(const Evidence& all_columns, char given_mark) {
  char mark = evidence_.mark();
  if (mark != 0 && given_mark != 0 && given_mark != mark) {
    note(fmt::format("{}: --decimal does not apply to column {}, where {}", table_.name(),
                     table_.label(column_), evidence_.shown()));
  }
  if (mark == 0 && evidence_.ambiguous) mark = infer_mark(all_columns, given_mark);
  if (mark != ',') return;
  for (Part& part : parts_) {
    for (const auto& [index, value] : part.with_comma) part.values[index] = value;
  }
}

// One --decimal serves several files, so the other numeric columns take priority over it. It takes priority
// over the unused columns, in which a date or a code can look like a number.
char NumberColumn::infer_mark(Evidence outside, char given_mark) const {
  const Header& header = table_.header();
  std::vector<std::size_t> unused;
  for (std::size_t i = 0; i < header.used_width; ++i) {
    if (std::ranges::count(header.positions, std::optional(i)) == 0) unused.push_back(i);
  }
  const bool scan = !outside.point && !outside.comma && given_mark == 0 && !unused.empty();
  for (Chunk all = table_.as_one_chunk(); scan && all.next();) {
    for (const std::size_t i : unused) {
      const std::string_view cell = all.row().fields()[i];
      if (!may_be_date(cell, header.body.separator()))
        outside.offer(parse_formatted_number(cell).mark(), cell, all.line());
    }
  }
  const auto about = [&](const Example& cell) {
    return table_.where(cell.line, column_) + ": " + excerpt(cell.text);
  };
  const Example& ambiguous = evidence_.ambiguous;
  const Example& with_comma = evidence_.ambiguous_with_comma;
  if (const char mark = outside.mark(); mark != 0) {
    note(fmt::format("{} is read with a decimal {}, since {}", about(ambiguous), mark_name(mark),
                     outside.shown()));
    return mark;
  }
  if (given_mark != 0) return given_mark;
  constexpr const char* advice = "give the decimal mark with --decimal . or --decimal ,";
  if (outside.point) reject("{} is ambiguous: {}; {}", about(ambiguous), outside.shown(), advice);
  // Files with semicolons mostly come from places that write a decimal comma.
  if (with_comma || header.body.separator() == ';') {
    reject("{} is ambiguous: its {} may mark decimals or thousands; {}",
           about(with_comma ? with_comma : ambiguous), with_comma ? "comma" : "point", advice);
  }
  note(about(ambiguous) + " is read with a decimal point");
  return '.';
}

}  // namespace tally::datasets
