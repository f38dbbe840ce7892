#include "datasets/tables/number_column.hpp"

#include <cmath>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/plain_number.hpp"
#include "datasets/formats/unicode.hpp"
#include "datasets/tables/formatted_number.hpp"

namespace tally::datasets {
namespace {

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

// Such as "R$ 12,50" or "3 kg".
bool may_have_unit(std::string_view cell) {
  const Words words = words_of(cell);
  return words.size() > 1 && (all_digits(words.front()) || all_digits(words.back())) && has_letter(cell) &&
         !is_number(cell) && !is_date(cell);
}

}  // namespace

void check_currencies(const Examples& currencies, const Table& table, std::size_t column,
                      std::string_view advice) {
  if (currencies.size() < 2) return;
  reject("{}: the column has both {} and {}; convert them to one currency{}",
         table.where(currencies[1].second, column), printable(currencies[0].first),
         printable(currencies[1].first), advice);
}

std::string NumberColumn::Marks::shown() const {
  Words parts;
  for (const auto& [cells, name] : {std::pair(point, "point"), std::pair(comma, "comma")}) {
    if (!cells.empty())
      parts.push_back(
          fmt::format("{} on line {} implies a decimal {}", excerpt(cells[0].first), cells[0].second, name));
  }
  return fmt::to_string(fmt::join(parts, ", but "));
}

NumberColumn::NumberColumn(const Table& table, std::size_t column, bool percent)
    : table_(table), column_(column), percent_(percent), parts_(table.chunk_count()) {
  if (percent) note(fmt::format("{}: column {} is divided by 100", table.name(), table.label(column)));
}

NumberColumn::Added NumberColumn::read(const Chunk& chunk) {
  const std::string_view cell = chunk.cell(column_);
  // The fast path: most cells are plain numbers, which add no evidence.
  const double value =
      parse_plain_number(cell, chunk.row().first_word(cell), parts_[chunk.index()].marks.mark());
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
  part.marks.add(number.mark(), cell, chunk.line());
  if (!number.currency.empty()) part.currencies.add(number.currency, chunk.line());
  const double divisor = percent_ || number.percent ? 100 : 1;
  const double value = number.with_comma && (part.marks.mark() == ',' || !number.with_point)
                           ? *number.with_comma
                           : *number.with_point;
  if (!std::isfinite(value)) return Added::nothing;
  if (part.marks.mark() == 0 && number.mark() == 0 && number.with_point != number.with_comma) {
    (contains(cell, ",") ? part.open_comma : part.open_point).add(cell, chunk.line());
    part.with_comma.emplace_back(part.values.size(), *number.with_comma / divisor);
  }
  add(chunk, value / divisor);
  return divisor == 1 ? Added::number : Added::percentage;
}

void NumberColumn::refuse(const Chunk& chunk, std::string_view advice) const {
  const std::string_view cell = chunk.cell(column_);
  if (chunk.row().used_width() > 1 && has_only_labels(chunk.row()) &&
      chunk.line() > table_.header().body.next_line())
    advice = "; if another table starts here, put an empty row above it";
  if (may_have_unit(cell)) advice = "; if it has a unit or a currency's letters, move those to the heading";
  chunk.refuse(column_, fmt::format("{} is not a {}number{}{}", excerpt(cell),
                                    is_number(cell) ? "finite " : "", advice_on_encoding(cell), advice));
}

Values NumberColumn::values(char given_mark, bool beside_commas) && {
  Part all;
  const std::string heading = table_.has(column_) ? table_.heading(column_) : "";
  if (!currency_sign_in(heading).empty()) all.currencies.add(currency_sign_in(heading), table_.header().line);
  for (const Part& part : parts_) {
    all.marks.point.append(part.marks.point);
    all.marks.comma.append(part.marks.comma);
    for (const auto kind : {&Part::currencies, &Part::open_point, &Part::open_comma})
      (all.*kind).append(part.*kind);
  }
  check_currencies(all.currencies, table_, column_);
  const char mark = settle_mark(all, given_mark, beside_commas);
  Values values;
  values.mark = mark;
  for (Part& part : parts_) {
    for (const auto& [index, value] : part.with_comma)
      part.values[index] = mark == ',' ? value : part.values[index];
    const u64 before = values.size();
    for (u64 i = std::max(part.values.size(), max_footer_rows) - max_footer_rows; i < part.values.size();
         ++i) {
      const auto [line, text] = part.last_rows[i % max_footer_rows];
      values.last_rows.push_back({before + i, part.values[i], line, text});
      if (values.last_rows.size() > max_footer_rows) values.last_rows.pop_front();
    }
    values.parts.push_back(std::move(part.values));
  }
  return values;
}

// Reads the other numeric columns that are in use, or else the unused ones.
NumberColumn::Marks NumberColumn::marks_of_others(bool in_use) const {
  const Header& header = table_.header();
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < header.used_width; ++i) {
    const std::size_t column =
        std::ranges::find(header.positions, std::optional(i)) - header.positions.begin();
    if (column == header.wanted.size() ? !in_use
                                       : in_use && column != column_ && header.wanted[column].numeric)
      others.push_back(i);
  }
  Marks marks;
  for (Chunk all = table_.as_one_chunk(); !others.empty() && all.next();) {
    for (const std::size_t i : others) {
      const std::string_view cell = all.row().fields()[i];
      if (in_use || !may_be_date(cell, header.body.separator()))
        marks.add(parse_formatted_number(cell).mark(), cell, all.line());
    }
  }
  return marks;
}

// Where 1.200 means 1200, columns are seldom separated by commas. Samples that all have three
// decimals are common, but money, shares and a column that has whole numbers too are in doubt.
bool NumberColumn::may_group_by_points(const Part& all) const {
  const auto has_whole_number = [](const Part& part) {
    const auto is_not_zero = [](double value) { return std::abs(value) > 0; };
    return std::ranges::count_if(part.values, is_not_zero) > std::ssize(part.with_comma);
  };
  const char separator = table_.header().body.separator();
  return separator != ',' && (separator == ';' || table_.knows_names() || !all.currencies.empty() ||
                              std::ranges::any_of(parts_, has_whole_number));
}

// One --decimal serves several files, so the columns in use take priority over it. It takes priority over the
// unused columns, in which a date or a code can look like a number.
char NumberColumn::settle_mark(const Part& all, char given_mark, bool beside_commas) const {
  const Marks& own = all.marks;
  if (!own.point.empty() && !own.comma.empty())
    reject("{}: {}; a column must keep to one",
           table_.where(std::max(own.point[0].second, own.comma[0].second), column_), own.shown());
  if (own.mark() != 0 && given_mark != 0 && given_mark != own.mark())
    note(fmt::format("{}: --decimal does not apply to column {}, where {}", table_.name(),
                     table_.label(column_), own.shown()));
  const Examples& open = all.open_comma.empty() ? all.open_point : all.open_comma;
  if (own.mark() != 0 || open.empty()) return own.mark();

  Marks others = marks_of_others(true);
  if (others.mark() == 0 && given_mark != 0) return given_mark;
  if (others.mark() == 0) others = marks_of_others(false);
  const std::string cell = table_.where(open[0].second, column_) + ": " + excerpt(open[0].first);
  const std::string why = others.shown();
  if (others.mark() == 0 &&
      (!why.empty() || !all.open_comma.empty() || beside_commas || may_group_by_points(all))) {
    reject("{} is ambiguous: {}; give the decimal mark with --decimal . or --decimal ,", cell,
           why.empty() ? "its mark may be for decimals or thousands" : why);
  }
  note(fmt::format("{} is read with a decimal {}{}", cell, others.mark() == ',' ? "comma" : "point",
                   why.empty() ? "" : ", since " + why));
  return others.mark();
}

}  // namespace tally::datasets
