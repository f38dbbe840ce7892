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

// Whether the row's quotes open and close at another separator, so that this one has cut a cell in two.
bool cuts_quoted_cell(const Rows& row) {
  return row.stray_quote() || std::ranges::any_of(row.fields(), [](std::string_view field) {
           const std::size_t quote = field.rfind('"');
           return std::ranges::count(field, '"') % 2 == 1 && quote != 0 &&
                  (field[quote - 1] == ',' || field[quote - 1] == ';');
         });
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
  bool cuts_quotes;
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
                       is_nearly_number(fields[0]), cuts_quoted_cell(rows)});
    set_apart = (rows.text().starts_with('#') || rows.text().starts_with("sep=")) && is_words(fields[0]);
    bytes += rows.text().size();
  }
  return glances;
}

// The table as one separator splits it.
struct Trial {
  Layout layout;
  u64 line = 0;        // of the layout's first row
  u64 split_line = 0;  // of the first from there on that has its width
  u64 value_rows = 0;  // that have the layout's width, and whole cells
  bool splits = false;
  bool closely_headed = false;  // by a row of that width, directly above a row of data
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

// A spreadsheet pads a title such as "Year,2024" to the table's width, so it passes for a row of data. The
// header is then the first full row, if that is all text and set apart.
const Glance* find_heading_below_padding(std::span<const Glance> rows, std::size_t width) {
  const auto full = std::ranges::find_if_not(rows, [&](const Glance& row) {
    return row.filled < width && (row.starts_with_words || row.filled == 1);
  });
  const bool heads = full != rows.end() && full->filled == width && full->valued == 0 && full->set_apart &&
                     full + 1 != rows.end() && full[1].valued != 0;
  return heads ? &*full : nullptr;
}

Trial try_separator(const File& file, char separator) {
  const std::vector<Glance> rows = glance_at(file, separator);
  if (rows.empty()) return {{Rows(file.text(), separator)}};
  const auto starting_at = [&](const Glance& row, bool headed, std::size_t width, u64 value_rows) {
    const auto index = static_cast<u64>(&row - rows.data());
    const auto is_data = [&](const Glance& next) { return next.valued != 0 && next.width == width; };
    const bool close = headed && value_rows != 0 && row.width == width && is_data(rows[index + 1]) &&
                       !rows[index + 1].set_apart;
    const u64 split_line = std::ranges::find(std::span(rows).subspan(index), width, &Glance::width)->line;
    return Trial{
        {row.from.ahead(), headed, index, width}, row.line, split_line, value_rows, width > 1, close};
  };
  std::map<std::size_t, u64> rows_of_width;
  for (const Glance& row : rows) {
    if (row.valued != 0 && (row.width > 1 || separator == no_separator))
      rows_of_width[row.width] += row.cuts_quotes ? 0 : 1;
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
  const Glance* header = find_heading_row({rows.begin(), data}, *data);
  if (header == nullptr) header = find_heading_below_padding(rows, width);
  if (header != nullptr) return starting_at(*header, true, width, count);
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

// A separator that splits the rows and not the line above them may just be part of their cells.
Layout with_doubt(const Trial& found, std::span<const Trial> later) {
  Layout layout = found.layout;
  for (const Trial& other : later) {
    const bool heads_them = other.splits && other.closely_headed && other.line < found.split_line;
    if (!heads_them || other.value_rows < found.value_rows) continue;
    Rows row = other.layout.rows.ahead();
    row.next();
    layout.doubt = fmt::format("line {}: {} may be the header, or a title above rows with another separator",
                               row.line(), excerpt(row.text()));
  }
  return layout;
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
  if (serves(tabs)) return with_doubt(tabs, {&semicolons, 2});
  if (serves(semicolons)) return with_doubt(semicolons, {&split, 1});
  if (!split.splits || (split.value_rows == 0 && most != 0)) return whole.layout;
  return whole.value_rows == 0 || commas_separate(whole, split, commas, file.name) ? split.layout
                                                                                   : whole.layout;
}

}  // namespace tally::datasets
