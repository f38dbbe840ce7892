#include "datasets/tables/row_kinds.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "datasets/formats/plain_number.hpp"

namespace tally::datasets {
namespace {

// Returns the "0.5" of "about 0.5", or else an empty string.
std::string_view trailing_number(std::string_view cell) {
  const std::string_view last = cell.substr(cell.rfind(' ') + 1);
  return last != cell && is_number(last) ? last : "";
}

// Such a number may be a unit: "1", "1e-3".
bool is_power_of_ten(std::string_view cell) {
  const double exponent = std::log10(parse_number(cell).value_or(-1));
  return exponent == std::round(exponent);
}

// Such as "(1),(2),(3)", which could also be negative numbers.
bool has_column_numbers(const Rows& row) {
  u64 count = 0;
  const auto is_next = [&](std::string_view cell) {
    return cell.empty() || cell == fmt::format("({})", ++count);
  };
  return std::ranges::all_of(row.fields(), is_next) && count > 1;
}

}  // namespace

std::vector<CellCounts> count_cells(Rows rows, std::size_t width, u64 lines) {
  std::vector<CellCounts> columns(width);
  constexpr u64 max_bytes = u64{1} << 20;  // bounds the work on very long rows
  u64 bytes = 0;
  for (const u64 end = rows.next_line() + lines; bytes < max_bytes && rows.next() && rows.line() < end;) {
    bytes += rows.text().size();
    if (rows.width() < width || is_comment(rows)) continue;
    if (rows.filled() >= width && has_only_labels(rows) && std::ranges::any_of(columns, &CellCounts::numbers))
      break;  // another table
    for (std::size_t i = 0; i < width; ++i) {
      const std::string_view cell = rows.fields()[i];
      if (is_missing(cell)) continue;
      ++(is_number(cell) ? columns[i].numbers : is_date(cell) ? columns[i].dates : columns[i].texts);
      if (all_digits(cell)) ++columns[i].wholes;
      if (is_year(cell)) ++columns[i].years;
      if (cell.ends_with('%')) ++columns[i].percentages;
      if (contains(cell, " ") && is_number(cell.substr(0, cell.rfind(' ')))) ++columns[i].measurements;
    }
  }
  return columns;
}

// A row of data may start with # too: "#N/A", "#12", "#ff0000,3".
bool is_comment(const Rows& row) {
  std::string_view text = trim(row.text());
  if (text.starts_with("```") || text.starts_with("sep=")) return true;
  if (text.starts_with('(') && contains(text, " row") && text.ends_with(')'))
    return true;  // "(3 rows)" from SQL
  take_prefix(text, "\"");
  if (!take_prefix(text, "#") || is_spreadsheet_error(row.fields()[0])) return false;
  return text.empty() || text.front() == ' ' || (!is_digit(text.front()) && !has_number(row));
}

RowProfile::RowProfile(const Rows& row, u64 lines_below) {
  int last_year = 0;
  for (std::size_t i = 0; const CellCounts& below : count_cells(row.ahead(), row.used_width(), lines_below)) {
    const std::string_view cell = row.fields()[i++];
    if (is_missing(cell) && !is_label(cell)) continue;
    // A column of numbers may have some text too, such as units or a footer.
    if (2 * (below.numbers + below.dates) < std::max<u64>(below.texts, 1)) {
      ++above_text;
    } else if (is_year(cell) && 2 * below.years < below.numbers) {
      const int year = std::stoi(std::string(cell));
      years_in_sequence |= year != last_year && std::abs(year - last_year) <= 10;
      last_year = year;
      ++years;
    } else if (is_number(cell) || (is_date(cell) && below.dates != 0)) {
      ++matches;
    } else {
      ++(is_label(cell) && all_digits(trailing_number(cell)) ? labels : others);
    }
  }
}

// Dropping a row of data would go unnoticed, so any sign of data rules units out.
bool is_unit_row(const Rows& row) {
  const auto may_be_data = [](std::string_view cell) {
    const bool is_sample = is_number(cell) && !is_missing(cell) && !is_power_of_ten(cell);
    return is_sample || is_date(cell) || is_spreadsheet_error(cell) || cell.find_first_of("<>") == 0;
  };
  if (has_column_numbers(row)) return true;
  if (std::ranges::any_of(row.fields(), may_be_data)) return false;
  const RowProfile profile(row);
  if (profile.mismatches() > 1) {  // some cells may match, since "1" is a unit too
    return profile.is_header() ||
           (profile.labels > profile.matches && profile.above_text == 0 && is_label(row.fields()[0]));
  }
  const auto may_be_unit = [&](std::string_view cell) {
    return is_missing(cell) || cell.find_first_of("([") == 0 ||
           (profile.above_text == 0 && profile.labels == 1 && trailing_number(cell).empty());
  };
  return profile.matches == 0 && profile.mismatches() == 1 && std::ranges::all_of(row.fields(), may_be_unit);
}

}  // namespace tally::datasets
