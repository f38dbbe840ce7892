#include "datasets/tables/sample_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <limits>

#include "datasets/formats/encoding.hpp"
#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "datasets/tables/layout.hpp"
#include "datasets/tables/number_column.hpp"
#include "datasets/tables/numbers.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

constexpr const char* raw_advice = "; raw float32 samples need the extension .f32 or --format f32";

// What the user's options say.
struct Request {
  WantedColumn column = {.holds = "samples", .option = "--column", .numeric = true};
  Hints hints;
  std::optional<bool> headed;

  explicit Request(const Params& params) : hints{.decimal_mark = given_decimal_mark(params)} {
    if (const std::string* const given = text_param(params, "column")) {
      const std::string& name = column.given = trim_cell(*given);
      if (name.empty()) throw InputError("--column takes the heading or the number of a column");
      if (std::ranges::all_of(name, is_digit))
        std::from_chars(name.data(), name.data() + name.size(), hints.position);
    }
    if (const std::string* const given = text_param(params, "first-row")) {
      if (*given != "header" && *given != "data")
        throw InputError("--first-row takes header or data, not " + excerpt(*given));
      headed = *given == "header";
    }
  }
};

// Such as "1.5 kg". Passing over a column of these would leave another to be taken by mistake.
bool is_measure(std::string_view cell) {
  return is_number(cell.substr(0, cell.rfind(' '))) || is_number(cell);
}

// Those that have a number. It judges by the first rows, and goes on only while a column has shown nothing.
std::vector<std::size_t> columns_of_numbers(const Header& header) {
  enum Seen : u8 { nothing, text, number };
  std::vector<Seen> columns(header.named_fields, nothing);
  u64 undecided = columns.size();
  u64 seen = 0;
  for (Rows rows = header.rows.ahead(); (seen < most_title_rows || undecided != 0) && rows.next();) {
    if (rows.filled() == 0 || rows.fields().size() < columns.size() || is_comment(rows)) continue;
    if (seen != 0 && std::ranges::all_of(rows.fields().first(rows.named()), is_words) &&
        Contrast(rows, 4).heads())
      break;  // another table
    const bool early = seen++ < most_title_rows;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!(early || columns[i] == nothing) || is_gap(rows.fields()[i])) continue;
      if (columns[i] == nothing) --undecided;
      columns[i] = std::max(columns[i], is_measure(rows.fields()[i]) ? number : text);
    }
  }
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == number) places.push_back(i);
  }
  // Data frames write their row numbers first, under no heading.
  if (header.line != 0 && places.size() > 1 && places[0] == 0 && header.fields[0].empty())
    places.erase(places.begin());
  return places;
}

// The first few.
Words numbers_in(const Header& header, std::size_t place) {
  Words cells;
  for (Rows rows = header.rows.ahead();
       rows.next() && rows.line() < header.rows.next_line() + most_title_rows;) {
    if (place < rows.fields().size() && is_number(rows.fields()[place]))
      cells.emplace_back(rows.fields()[place]);
  }
  return cells;
}

bool counts_rows(const Words& cells) {
  u64 number = !cells.empty() && cells.front() == "0" ? 0 : 1;
  return cells.size() > 2 && std::ranges::all_of(cells, [&](const std::string& cell) {
           return cell == std::to_string(number++);
         });
}

std::size_t only_column(const Header& header, const Rows& first, const std::string& file_name) {
  if (header.named_fields == 1) return 0;
  const std::vector<std::size_t> places = columns_of_numbers(header);
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("{} has {}; choose one with --column{}", file_name, why,
                                 advice_on_encoding(first.text())));
  };
  const std::string top = fmt::format(": line {} has {}", first.line(), listed(first.fields()));
  if (places.empty()) refuse("no column of numbers" + top);
  if (places.size() > 1) {
    constexpr std::size_t most = 20;
    Words labels;
    for (const std::size_t place : std::span(places).first(std::min(most, places.size())))
      labels.push_back(header.fields[place].empty() ? std::to_string(place + 1)
                                                    : excerpt(header.fields[place]));
    refuse(fmt::format("{}several columns of numbers: {}{}", header.line == 0 ? "no header, and " : "",
                       fmt::join(labels, ", "), places.size() > most ? ", ..." : ""));
  }
  if (places[0] == 0 && counts_rows(numbers_in(header, 0)))
    refuse("no column of numbers but row numbers" + top);
  const bool spaced_out = header.line != 0 && first.text().find("  ") != std::string_view::npos;
  if (is_aligned(first.separator()) && !spaced_out && places[0] + 1 != header.named_fields)
    refuse("words after its numbers, which may be units or columns" + top);
  return places[0];
}

// Such as "0,1,2,3" or "age,0,5,10,15".
bool has_steady_steps(const Rows& row) {
  std::vector<double> numbers;
  for (const std::string_view cell : row.fields()) {
    if (const std::optional<double> number = parse_number(cell)) numbers.push_back(*number);
  }
  return numbers.size() > 3 && numbers[0] != numbers[1] &&
         std::ranges::adjacent_find(
             numbers, [&](double a, double b) { return b - a != numbers[1] - numbers[0]; }) == numbers.end();
}

// Whether the first row of a table with no header may be one after all, with a number for a heading.
bool may_be_heading(const Header& header, const Rows& first, std::size_t place) {
  const Words cells = numbers_in(header, place);
  if (cells.size() < 2 || place >= first.fields().size() || first.fields()[place] != cells.front())
    return false;
  const i64 years = std::ranges::count_if(cells, is_year);
  if (header.named_fields == 1) return is_year(cells.front()) && years == 1;
  if (Contrast(first).words != 0 || (is_year(cells.front()) && 2 * years <= std::ssize(cells))) return true;
  if (Rows second = first.ahead(); has_steady_steps(first) && second.next() && !has_steady_steps(second))
    return true;
  // Numbers that label columns are whole, and differ from their neighbours.
  const auto is_whole = [](std::string_view cell) { return std::ranges::all_of(cell, is_digit); };
  const auto is_label = [&](std::string_view cell) { return !is_number(cell) || is_whole(cell); };
  return cells.size() > 2 && std::ranges::count_if(cells, is_whole) == 1 &&
         std::ranges::all_of(first.fields(), is_label) &&
         std::ranges::adjacent_find(first.fields()) == first.fields().end();
}

// R and pandas print no heading above their rows' names. R's headings are in quotes, as those names are,
// and pandas' start past them. Between commas, a cell too many is more likely a split number.
bool skips_row_names(const Rows& row, const File& file) {
  Rows below = row.ahead();
  if (row.separator() == ',' || !below.next() || below.named() != row.named() + 1) return false;
  const auto indent = [&](const Rows& one) {
    const std::string_view before(file.text().begin(), one.text().begin());
    return before.size() - (before.find_last_not_of(' ') + 1);
  };
  return (row.text().starts_with('"') && below.text().starts_with('"')) ||
         indent(row) > indent(below) + below.fields()[0].size();
}

// The last row above the data that has the given heading, such as one of several comments.
std::optional<Header> find_named(const File& file, const Layout& layout, const WantedColumn& column) {
  std::optional<Header> header;
  Rows rows(file.text(), layout.rows.separator());
  for (u64 titles = 0; rows.next() && rows.line() < layout.data_line; titles += rows.filled() == 0 ? 0 : 1) {
    const bool fits = is_aligned(rows.separator())
                          ? rows.named() == layout.width
                          : rows.line() >= layout.rows.next_line() || is_comment(rows);
    const bool shifted =
        !layout.headed && rows.next_line() == layout.data_line && skips_row_names(rows, file);
    if (!fits && !shifted) continue;
    const std::vector<std::size_t> places = candidates_for(column, rows.fields()).best;
    if (places.empty()) continue;
    if (header && rows.line() < header->rows.next_line()) {  // among that header's units and comments
      if (!is_comment(rows) || places[0] == header->places[0]) continue;
      throw InputError(
          fmt::format("{}: lines {} and {} have {} above different columns; give a number to --column",
                      file.name, header->line, rows.line(), excerpt(column.given)));
    }
    header = header_at(rows, titles, {column}, file.name);
    if (!shifted) continue;
    header->fields.emplace(header->fields.begin());
    header->units.emplace(header->units.begin());
    ++header->named_fields;
    header->places = {header->places[0].value_or(0) + 1};
  }
  return header;
}

Header find_samples(const File& file, const Request& request) {
  const WantedColumn& column = request.column;
  const u64 position = request.hints.position;
  const Layout layout = find_layout(file, request.hints);
  const bool headed = request.headed.value_or(layout.headed);
  Rows first = layout.rows.ahead();
  first.next();
  if (!column.given.empty() && position == 0) {
    std::optional<Header> header = layout.doubt.empty() ? find_named(file, layout, column) : std::nullopt;
    return header ? std::move(*header) : find_header(file, {column});
  }
  if (position != 0 && !candidates_for(column, first.fields()).best.empty() &&
      ((headed && !is_comment(first)) || position > layout.width))
    return header_at(first, layout.title_rows, {column}, file.name);
  if (!layout.doubt.empty()) throw InputError(file.name + ", " + layout.doubt);

  Header header = headed
                      ? header_at(first, layout.title_rows, {}, file.name)
                      : Header{layout.rows.ahead(), 0, layout.title_rows, Words(layout.width), layout.width};
  if (position > header.named_fields) {
    throw InputError(fmt::format("{} has no column {}: line {} has {}", file.name, position, first.line(),
                                 listed(first.fields())));
  }
  const std::size_t place = position != 0 ? position - 1 : only_column(header, first, file.name);
  const std::string_view top = place < first.fields().size() ? first.fields()[place] : "";
  const Contrast contrast(first);
  const bool mistyped = !top.empty() && !is_number(top) && !is_comment(first) && !contrast.heads() &&
                        (!is_words(top) || contrast.others != 0);
  if (!request.headed && (headed ? mistyped : may_be_heading(header, first, place))) {
    throw InputError(fmt::format("{}, line {}, column {}: {} {}; if it is a heading, give it to --column{}",
                                 file.name, first.line(), place + 1, excerpt(top),
                                 headed ? "is not a number" : "may be no sample",
                                 headed ? "" : " or add --first-row header, and if not, --first-row data"));
  }
  header.wanted = {column};
  header.places = {place};
  return header;
}

// Split at its commas, a list would lose its first and last numbers to the brackets.
bool is_bracketed(std::string_view text) {
  text = trim_cell(text);
  return ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'))) &&
         !is_words(text.substr(1, 1));
}

Values read_column(Table& table, char decimal_mark) {
  NumberColumn column(table, 0, has_percent_sign(table.heading_and_units(0)));
  NumberColumn::read_table(table, {&column}, decimal_mark, [&](Stretch& rows) {
    while (rows.next()) {
      if (column.read(rows) != NumberColumn::Added::nothing) continue;
      const std::string_view cell = rows.cell(0);
      if (is_gap(cell) || is_number(cell)) {
        column.add(rows, std::numeric_limits<double>::quiet_NaN());
        continue;
      }
      constexpr u64 near_the_top = 20;
      const bool may_head = is_words(cell) && rows.line() < table.header().rows.next_line() + near_the_top;
      column.refuse(rows, printable(cell) != cell && table.header().named_fields == 1 ? raw_advice
                          : may_head ? "; if it is a heading, give it to --column"
                                     : "");
    }
  });
  return std::move(column).values();
}

std::vector<double> joined(std::vector<std::vector<double>> parts) {
  u64 count = 0;
  for (const std::vector<double>& part : parts) count += part.size();
  std::vector<double> samples;
  samples.reserve(count);
  for (std::vector<double>& part : parts) {
    samples.insert(samples.end(), part.begin(), part.end());
    part = std::vector<double>();
  }
  return samples;
}

}  // namespace

std::vector<OptionSpec> sample_table_options() {
  return {{"column", "NAME", "The heading of a table's samples, or their column's number from 1"},
          {"first-row", "header|data", "What a table's first row is, where that is in doubt"},
          last_row_option(),
          decimal_option(),
          encoding_option()};
}

std::vector<double> read_sample_table(SharedReader reader, const Params& params) {
  const Request request(params);
  const File file = read_table_text(std::move(reader), params, raw_advice);
  if (trim_cell(file.text()).empty()) return {};
  if (is_bracketed(file.text()))
    throw InputError(file.name + " is JSON or a list in brackets; save the samples as a table, one a line");
  Table table(file, find_samples(file, request));
  Values values = read_column(table, request.hints.decimal_mark);
  const Progress& progress = table.progress();
  // A header may be in an old encoding, but with nothing after it such bytes are more likely raw samples.
  if (progress.data_rows == 0 && printable(table.heading(0)) != table.heading(0))
    throw InputError(table.name() + " is not text" + raw_advice);
  const bool by_name = !request.column.given.empty() && is_headed(table.heading(0), request.column.given);
  if (!by_name && progress.other_numbers > progress.data_rows) {
    throw InputError(
        fmt::format("{} has a longer table after its first, from line {} on; give a heading to --column",
                    file.name, progress.other_line));
  }
  table.report({{drop_totals(values, table, params), "of totals"}});
  return joined(std::move(values.parts));
}

std::vector<double> read_real_samples(const File& file) {
  Table table(file, Header{{file.text(), no_separator}, 0, 0, {""}, 1, {}, {}, {Request({}).column}, {0}});
  return joined(read_column(table, '.').parts);
}

}  // namespace tally::datasets
