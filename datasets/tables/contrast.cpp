#include "datasets/tables/contrast.hpp"

#include <cstdlib>
#include <string>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/table_text.hpp"

namespace tally::datasets {
namespace {

// What the cells of a column are, in the rows just below some row.
struct Below {
  u64 numbers = 0;
  u64 years = 0;  // among those
  u64 dates = 0;
  u64 texts = 0;

  // Some of the texts may be units, or a footer.
  bool is_text() const { return 2 * (numbers + dates) < texts; }
};

std::vector<Below> columns_below(const Rows& row, u64 lines) {
  std::vector<Below> columns(row.named());
  u64 bytes = 0;  // a few very long rows tell as much as many
  for (Rows rows = row.ahead(); bytes < longest_cell && rows.next() && rows.line() <= row.line() + lines;) {
    bytes += rows.text().size();
    if (rows.fields().size() < columns.size() || is_comment(rows)) continue;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = rows.fields()[i];
      if (is_gap(cell)) continue;
      ++(is_number(cell) ? columns[i].numbers : is_date(cell) ? columns[i].dates : columns[i].texts);
      if (is_year(cell)) ++columns[i].years;
    }
  }
  return columns;
}

// The number of "about 0.5", or nothing.
std::string_view last_number(std::string_view cell) {
  const std::string_view last = cell.substr(cell.rfind(' ') + 1);
  return last != cell && is_number(last) ? last : "";
}

}  // namespace

// A row of data may start with # too: "#N/A", "#12", "#ff0000,3".
bool is_comment(const Rows& row) {
  std::string_view text = trim_cell(row.text());
  if (text.starts_with("```") || text.starts_with("sep=")) return true;
  take_prefix(text, "\"");
  if (!take_prefix(text, "#") || is_error(row.fields()[0])) return false;
  return text.empty() || text.front() == ' ' ||
         (!is_digit(text.front()) && std::ranges::none_of(row.fields(), is_number));
}

bool is_year(std::string_view cell) {
  return cell.size() == 4 && std::ranges::all_of(cell, is_digit) && cell >= "1800" && cell <= "2100";
}

bool is_date(std::string_view cell) {
  return std::ranges::count_if(cell, is_digit) >= 3 && is_digit(cell.front()) && !is_number(cell) &&
         (cell.find_first_of("-/:") != std::string_view::npos || std::ranges::count(cell, '.') == 2);
}

Contrast::Contrast(const Rows& row, u64 lines_below) {
  int last_year = 0;
  for (std::size_t i = 0; const Below& below : columns_below(row, lines_below)) {
    const std::string_view cell = row.fields()[i++];
    if (is_gap(cell) && !is_words(cell)) continue;
    if (below.numbers + below.dates == 0 || below.is_text()) {
      ++texts;
    } else if (is_year(cell) && 2 * below.years < below.numbers) {
      const int year = std::stoi(std::string(cell));
      years_follow_on = years_follow_on || (year != last_year && std::abs(year - last_year) <= 10);
      last_year = year;
      ++years;
    } else if (is_number(cell) || (is_date(cell) && below.dates != 0)) {
      ++alike;
    } else {
      ++(is_words(cell) && std::ranges::all_of(last_number(cell), is_digit) ? words : others);
    }
  }
}

// Leaving out a row of data would go unnoticed, so any sign of one counts.
bool is_units(const Rows& row) {
  const auto may_be_data = [](std::string_view cell) {
    return is_date(cell) || is_year(cell) || is_error(cell) || cell.starts_with('<') || cell.starts_with('>');
  };
  if (std::ranges::any_of(row.fields(), may_be_data)) return false;
  const Contrast contrast(row);
  if (contrast.unlike() > 1)  // 1 is a unit too
    return contrast.heads() ||
           (contrast.words > contrast.alike && contrast.texts == 0 && is_words(row.fields()[0]));
  const auto in_brackets = [](std::string_view cell) {
    return cell.starts_with('(') || cell.starts_with('[');
  };
  return contrast.alike == 0 && contrast.unlike() == 1 &&
         std::ranges::all_of(row.fields(), [&](std::string_view cell) {
           return is_gap(cell) || in_brackets(cell) ||
                  (contrast.texts == 0 && contrast.words == 1 && last_number(cell).empty());
         });
}

}  // namespace tally::datasets
