#include "datasets/layout.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "datasets/cells.hpp"
#include "datasets/table_text.hpp"
#include "datasets/written_number.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

bool is_value(std::string_view cell) { return !cell.empty() && (is_number(cell) || is_missing(cell)); }

// A number with at most one stray character.
bool is_nearly_number(std::string_view cell) {
  constexpr std::size_t longest = 32;
  if (cell.size() > longest || is_words(cell)) return false;
  for (std::size_t i = 0; i <= cell.size(); ++i) {
    if (is_number(std::string(cell).erase(i, 1))) return true;
  }
  return false;
}

// One of the first rows that are not empty.
struct Glance {
  Rows from;  // its next row is the one
  u64 line;
  bool set_apart;  // from the row above, by an empty one or by that one being a comment
  std::size_t width;
  std::size_t named;
  u64 filled;
  std::size_t valued;  // the fields up to the last number or missing value
  bool starts_with_words;
  bool is_mistyped;
};

std::vector<Glance> glance_at(const File& file, char separator) {
  std::vector<Glance> glances;
  Rows rows(file.text(), separator);
  bool set_apart = false;
  u64 bytes = 0;  // a few very long rows tell as much as many
  for (Rows from = rows.ahead(); glances.size() <= 2 * most_title_rows && bytes < longest_line && rows.next();
       from = rows.ahead()) {
    const Rows::Fields fields = rows.fields();
    const bool quoted_gap = separator == no_separator && rows.filled() == 0 && rows.text().ends_with('"');
    if (rows.filled() == 0 && !quoted_gap) {
      set_apart = true;
      continue;
    }
    // A writer that quotes empty cells does so for the empty row under a title too.
    while (is_words(fields[0]) && !glances.empty() && glances.back().filled == 0) {
      glances.pop_back();
      set_apart = true;
    }
    const std::size_t valued = fields.rend() - std::find_if(fields.rbegin(), fields.rend(), is_value);
    glances.push_back({from.ahead(), rows.line(), set_apart, fields.size(), count_named(fields),
                       rows.filled(), quoted_gap ? 1 : valued, is_words(fields[0]),
                       is_nearly_number(fields[0])});
    set_apart = (rows.text().starts_with('#') || rows.text().starts_with("sep=")) && is_words(fields[0]);
    bytes += rows.text().size();
  }
  return glances;
}

// The table as one separator splits it.
struct Trial {
  Layout layout;
  u64 line = 0;        // of the layout's first row
  u64 value_rows = 0;  // that have the layout's width
  bool splits = false;
};

// All below the header is data, so a row that is not clearly a title must not come above it. Hence the
// header is the first of the fullest rows of text, unless another such row is set apart from it.
const Glance* find_heading_row(std::span<const Glance> above, const Glance& data) {
  const auto fullness = [&](const Glance& row) {
    return std::pair(std::min(row.named, data.width), row.filled);
  };
  const Glance* best = nullptr;
  for (const Glance& row : above) {
    if (row.valued == 0 && row.named >= data.valued &&
        (best == nullptr || fullness(row) > fullness(*best) ||
         (row.set_apart && fullness(row) == fullness(*best) && (row.starts_with_words || row.filled > 1)))) {
      best = &row;
    }
    if (row.is_mistyped) break;
  }
  return best;
}

Trial try_separator(const File& file, char separator) {
  const std::vector<Glance> rows = glance_at(file, separator);
  if (rows.empty()) return {{Rows(file.text(), separator)}};
  const auto starting_at = [&](const Glance& row, bool headed, std::size_t width, u64 value_rows) {
    return Trial{{row.from.ahead(), headed, static_cast<u64>(&row - rows.data()), width},
                 row.line,
                 value_rows,
                 width > 1};
  };
  std::map<std::size_t, u64> rows_of_width;
  for (const Glance& row : rows) {
    if (row.valued != 0 && (row.width > 1 || separator == no_separator)) ++rows_of_width[row.width];
  }
  if (rows_of_width.empty()) {
    // The next row's fault, or that there is none, says more than any guess could.
    const Glance& first = *std::ranges::max_element(rows, {}, &Glance::width);
    return starting_at(first, first.starts_with_words || first.width > 1, first.width, 0);
  }
  const auto [width, count] =
      *std::ranges::max_element(rows_of_width, {}, [](auto& pair) { return pair.second; });
  const auto data = std::ranges::find_if(
      rows, [&, w = width](const Glance& row) { return row.valued != 0 && row.width == w; });
  if (const Glance* const header = find_heading_row({rows.begin(), data}, *data))
    return starting_at(*header, true, width, count);
  const auto is_title = [](const Glance& row) {
    return row.starts_with_words && (row.valued == 0 || row.width == 1);
  };
  return starting_at(*std::find_if_not(rows.begin(), data, is_title), false, width, count);
}

// Between the lines as they are and split at commas, when both give numbers.
bool commas_separate(const Trial& whole, const Trial& split, Commas commas, const std::string& file_name) {
  if (split.layout.headed && (!whole.layout.headed || whole.line <= split.line)) return true;
  if (commas == Commas::between_columns) return true;
  if (commas == Commas::as_the_header_has_them) return !whole.layout.headed;
  if (whole.layout.headed || commas == Commas::in_numbers || whole.value_rows > split.value_rows)
    return false;
  if (whole.value_rows < split.value_rows) return true;
  Rows row = split.layout.rows.ahead();
  row.next();
  throw InputError(
      fmt::format("{}, line {}: {} may be one number or several columns; give the decimal mark with "
                  "--decimal, or choose a "
                  "column with --column 1 to {}",
                  file_name, row.line(), excerpt(row.text()), split.layout.width));
}

}  // namespace

bool is_number(std::string_view cell) {
  if (std::ranges::none_of(cell, is_digit)) return read_nan_or_infinity(cell).has_value();
  std::string scratch;
  const WrittenNumber number = read_written_number(cell, scratch);
  return number.with_point || number.with_comma;
}

Layout find_layout(const File& file, Commas commas) {
  // Commas come last, since they also split the numbers of a table that has another separator.
  const std::array trials = {try_separator(file, '\t'), try_separator(file, ';'), try_separator(file, ','),
                             try_separator(file, no_separator)};
  const auto& [tabs, semicolons, split, whole] = trials;
  const u64 most = std::ranges::max_element(trials, {}, &Trial::value_rows)->value_rows;
  const auto serves = [&](const Trial& trial) { return trial.splits && 2 * trial.value_rows >= most; };
  if (serves(tabs)) return tabs.layout;
  if (serves(semicolons)) return semicolons.layout;
  if (!split.splits || (split.value_rows == 0 && most != 0)) return whole.layout;
  return whole.value_rows == 0 || commas_separate(whole, split, commas, file.name) ? split.layout
                                                                                   : whole.layout;
}

}  // namespace tally::datasets
