#include "datasets/sample_doubts.hpp"

#include <fmt/format.h>

#include <charconv>

#include "datasets/cells.hpp"
#include "datasets/layout.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

using Cells = std::vector<std::string>;

Cells first_samples(const Header& header) {
  const std::size_t place = header.places.front().value_or(0);
  Cells cells;
  for (Rows rows = header.rows.ahead(); cells.size() < most_title_rows && rows.next();) {
    if (place < rows.fields().size() && is_number(rows.fields()[place]))
      cells.emplace_back(rows.fields()[place]);
  }
  return cells;
}

bool is_whole(const std::string& cell) { return std::ranges::all_of(cell, is_digit); }

bool is_year(const std::string& cell) {
  return cell.size() == 4 && is_whole(cell) && (cell.starts_with("19") || cell.starts_with("20"));
}

// Why the first of these may be a heading, or nothing. A lone column often starts at a whole number.
std::string_view odd_one_first(const Cells& cells, bool lone_column) {
  if (cells.size() <= 2) return "";
  if (is_year(cells.front()) && 2 * std::ranges::count_if(cells, is_year) <= std::ssize(cells))
    return "it looks like a year";
  if (!lone_column && is_whole(cells.front()) && std::ranges::count_if(cells, is_whole) == 1)
    return "no other is a whole number";
  return "";
}

bool has_gap(const std::string& cell) {
  const std::size_t gap = cell.find(' ');
  return gap != std::string::npos && gap != 0 && is_digit(cell[gap - 1]) && is_digit(cell[gap + 1]);
}

bool counts_up(const Cells& cells) {
  constexpr std::size_t fewest = 3;
  u64 number = 0;
  std::from_chars(cells.front().data(), cells.front().data() + cells.front().size(), number);
  return cells.size() >= fewest && std::ranges::all_of(cells, [&](const std::string& cell) {
           return cell == std::to_string(number++);
         });
}

}  // namespace

void warn_of_doubts(const Table& table, bool column_was_named) {
  const Header& header = table.header();
  const Cells cells = first_samples(header);
  if (cells.empty()) return;
  const std::string first = excerpt(cells.front());
  const bool lone_column = header.named_fields == 1;
  const std::string_view oddity = header.line == 0 ? odd_one_first(cells, lone_column) : "";
  if (lone_column && std::ranges::all_of(cells, has_gap)) {
    warn(fmt::format(
        "{}: {} and the rows below are each one number, with a space between thousands; if they are "
        "columns, separate them by commas, semicolons or tabs",
        table.name(), first));
  } else if (!lone_column && !column_was_named && counts_up(cells)) {
    warn(table.name() + ": the only column of numbers counts up like row numbers; --column chooses another");
  } else if (!oddity.empty()) {
    warn(fmt::format("{}: {} is read as a sample, though {}; if it is the header, give it to --column",
                     table.name(), first, oddity));
  }
}

}  // namespace tally::datasets
