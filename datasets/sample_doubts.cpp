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
  if (header.named_fields == 1) {
    if (!std::ranges::all_of(cells, has_gap)) return;
    warn(fmt::format(
        "{}: {} and the rows below are each one number, with a space between thousands; if they are "
        "columns, separate them by commas, semicolons or tabs",
        table.name(), first));
  } else if (!column_was_named && counts_up(cells)) {
    warn(table.name() + ": the only column of numbers counts up like row numbers; --column chooses another");
  } else if (header.line == 0 && cells.size() > 2 && is_whole(cells.front()) &&
             std::none_of(cells.begin() + 1, cells.end(), is_whole)) {
    warn(
        fmt::format("{}: {} is read as a sample, though no other is a whole number; if it is the header, "
                    "give it to --column",
                    table.name(), first));
  }
}

}  // namespace tally::datasets
