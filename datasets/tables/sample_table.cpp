#include "datasets/tables/sample_table.hpp"

#include <charconv>
#include <limits>

#include "datasets/formats/plain_number.hpp"
#include "datasets/tables/number_column.hpp"
#include "datasets/tables/options.hpp"
#include "datasets/tables/row_kinds.hpp"
#include "datasets/tables/sniffer.hpp"

namespace tally::datasets {
namespace {

constexpr const char* raw_advice = "; raw float32 samples need the extension .f32 or --format f32";

struct Options {
  WantedColumn column = {.contents = "samples", .option = "--column", .numeric = true};
  Hints hints;
  std::optional<bool> has_header;

  explicit Options(const Params& params) : hints{.decimal_mark = given_decimal_mark(params)} {
    if (const std::string* const given = text_param(params, "column")) {
      const std::string& name = column.given = trim(*given);
      if (name.empty()) reject("--column takes the heading or the number of a column");
      if (all_digits(name)) std::from_chars(name.data(), name.data() + name.size(), hints.column_number);
    }
    has_header = given_row_kind(params, "first-row", "header");
  }
};

// Also accepts "1.5 kg". If a column of those were passed over, another could be picked by mistake.
bool is_measurement(std::string_view cell) {
  return is_number(cell.substr(0, cell.rfind(' '))) || is_number(cell);
}

// Judges by the first rows, and reads on only while some column has had nothing but missing values.
std::vector<std::size_t> numeric_columns(const Header& header) {
  enum Kind : u8 { unknown, text, number };
  std::vector<Kind> kinds(header.used_width, unknown);
  u64 undecided = kinds.size();
  u64 seen = 0;
  for (Rows row = header.body.ahead(); (seen < max_title_rows || undecided != 0) && row.next();) {
    if (row.filled() == 0 || row.width() < kinds.size() || is_comment(row)) continue;
    if (seen != 0 && has_only_labels(row) && RowProfile(row, 4).is_header()) break;  // another table
    const bool early = seen++ < max_title_rows;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (!(early || kinds[i] == unknown) || is_missing(row.fields()[i])) continue;
      if (kinds[i] == unknown) --undecided;
      kinds[i] = std::max(kinds[i], is_measurement(row.fields()[i]) ? number : text);
    }
  }
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == number) positions.push_back(i);
  }
  // Data frames write their row numbers first, under no heading.
  if (header.line != 0 && positions.size() > 1 && positions[0] == 0 && header.fields[0].empty())
    positions.erase(positions.begin());
  return positions;
}

Words first_numbers(const Header& header, std::size_t position) {
  Words cells;
  for (Rows row = header.body.ahead(); row.next() && row.line() < header.body.next_line() + max_title_rows;) {
    if (is_number(row.field_or_empty(position))) cells.emplace_back(row.fields()[position]);
  }
  return cells;
}

std::size_t only_numeric_column(const Header& header, const Rows& first, const std::string& file_name) {
  if (header.used_width == 1) return 0;
  const std::vector<std::size_t> positions = numeric_columns(header);
  const auto refuse = [&](const std::string& why) {
    reject("{} has {}; choose one with --column{}", file_name, why, advice_on_encoding(first.text()));
  };
  const auto label = [&](std::size_t i) {
    return header.fields[i].empty() ? std::to_string(i + 1) : excerpt(header.fields[i]);
  };
  const std::string top = fmt::format(": line {} has {}", first.line(), first_few(first.fields()));
  if (positions.empty()) refuse("no column of numbers" + top);
  if (positions.size() > 1)
    refuse((header.line == 0 ? "no header, and " : "") +
           ("several columns of numbers: " + first_few(positions, label)));
  const Words cells = first_numbers(header, 0);
  if (positions[0] == 0 && cells.size() > 2 && counts_from(cells[0] == "0" ? 0 : 1, cells))
    refuse("no column of numbers but row numbers" + top);
  const bool spaced_header = header.line != 0 && contains(first.text(), "  ");
  if (is_aligned(first.separator()) && !spaced_header && positions[0] + 1 != header.used_width)
    refuse("words after its numbers, which may be units or columns" + top);
  return positions[0];
}

// Such as "age,0,5,10,15".
bool has_constant_step(const Rows& row) {
  std::vector<double> numbers;
  for (const std::string_view cell : row.fields()) {
    if (const std::optional<double> number = parse_number(cell)) numbers.push_back(*number);
  }
  const auto other_step = [&](double a, double b) { return a == b || b - a != numbers[1] - numbers[0]; };
  return numbers.size() > 3 && std::ranges::adjacent_find(numbers, other_step) == numbers.end();
}

// Whether a first row that looks like data could be a header with a number for a heading.
bool may_be_header(const Header& header, const Rows& first, std::size_t position) {
  const Words cells = first_numbers(header, position);
  if (cells.size() < 2 || first.field_or_empty(position) != cells.front()) return false;
  const i64 years = std::ranges::count_if(cells, is_year);
  const i64 whole_numbers = std::ranges::count_if(cells, all_digits);
  // pandas numbers the columns that have no names, and writes all of a column as integers or none of it.
  const std::string all = fmt::to_string(fmt::join(cells, ""));
  const bool one_type = contains(all, ".") || contains(all, ",") ? whole_numbers == 1 : !contains(all, "e");
  const Rows::Fields past_labels(std::ranges::find_if_not(first.fields(), is_label), first.fields().end());
  const bool numbered = one_type && !is_aligned(first.separator()) && counts_from(0, past_labels);
  // A plain list often starts with 0, so only a long one in which no other number is whole is in doubt.
  if (header.used_width == 1)
    return (is_year(cells.front()) && years == 1) || (numbered && whole_numbers == 1 && cells.size() > 8);
  if (numbered) return true;
  if (RowProfile(first).labels != 0 || (is_year(cells.front()) && 2 * years <= std::ssize(cells)))
    return true;
  if (has_constant_step(first) && !has_constant_step(first_of(first.ahead()))) return true;
  // Numbers that serve as headings are whole, and differ from their neighbours.
  const auto may_be_heading = [&](std::string_view cell) { return !is_number(cell) || all_digits(cell); };
  return cells.size() > 2 && whole_numbers == 1 && std::ranges::all_of(first.fields(), may_be_heading) &&
         std::ranges::adjacent_find(first.fields()) == first.fields().end();
}

// Whether a first row that looks like a header could be data with a typo.
bool may_be_typo(const Rows& first, std::string_view cell) {
  const RowProfile profile(first);
  return !cell.empty() && !is_number(cell) && !is_comment(first) && !profile.is_header() &&
         (!is_label(cell) || profile.others != 0);
}

// R and pandas print no heading above the row names. R quotes both the headings and those names, and pandas
// indents the headings past them. With commas, an extra cell is more likely a number that was split.
bool omits_row_names(const Rows& row, const File& file) {
  const Rows below = first_of(row.ahead());
  if (row.separator() == ',' || below.used_width() != row.used_width() + 1) return false;
  const auto indent = [&](const Rows& one) {
    const std::string_view before(file.text().begin(), one.text().begin());
    return before.size() - (before.find_last_not_of(' ') + 1);
  };
  return (row.text().starts_with('"') && below.text().starts_with('"')) ||
         indent(row) > indent(below) + below.fields()[0].size();
}

// Finds the last row above the data that has the given heading. It may be one of several comments.
std::optional<Header> find_given_heading(const File& file, const Layout& layout, const WantedColumn& column) {
  std::optional<Header> header;
  Rows row(file.text(), layout.first.separator());
  for (u64 titles = 0; row.next() && row.line() < layout.data_line; titles += row.filled() == 0 ? 0 : 1) {
    const bool fits = is_aligned(row.separator()) ? row.used_width() == layout.width
                                                  : row.line() >= layout.first.line() || is_comment(row);
    const bool shifted =
        !layout.has_header && row.next_line() == layout.data_line && omits_row_names(row, file);
    if (!fits && !shifted) continue;
    const std::vector<std::size_t> positions = match_column(column, row.fields()).best;
    if (positions.empty()) continue;
    if (header && row.line() < header->body.next_line()) {  // among that header's units and comments
      if (!is_comment(row) || positions[0] == header->positions[0]) continue;
      reject("{}: lines {} and {} have {} above different columns; give a number to --column", file.name,
             header->line, row.line(), excerpt(column.given));
    }
    header = header_at(row, titles, {column}, file.name);
    if (!shifted) continue;
    header->fields.emplace(header->fields.begin());
    header->units.emplace(header->units.begin());
    ++header->used_width;
    header->positions = {header->positions[0].value_or(0) + 1};
  }
  return header;
}

Header find_sample_column(const File& file, const Options& options) {
  const WantedColumn& column = options.column;
  const u64 number = options.hints.column_number;
  const Layout layout = sniff_layout(file, options.hints);
  const Rows& first = layout.first;
  const bool has_header = options.has_header.value_or(layout.has_header);
  if (!column.given.empty() && number == 0) {
    std::optional<Header> header =
        layout.ambiguity.empty() ? find_given_heading(file, layout, column) : std::nullopt;
    return header ? std::move(*header) : find_header(file, {column});
  }
  // A number such as 2020 may be a heading too.
  if (number != 0 && !match_column(column, first.fields()).best.empty() &&
      ((has_header && !is_comment(first)) || number > layout.width))
    return header_at(first, layout.title_rows, {column}, file.name);
  if (!layout.ambiguity.empty()) reject("{}, {}", file.name, layout.ambiguity);

  Header header = has_header ? header_at(first, layout.title_rows, {}, file.name)
                             : Header{first.again(), 0, layout.title_rows, Words(layout.width)};
  if (number > header.used_width)
    reject("{} has no column {}: line {} has {}", file.name, number, first.line(), first_few(first.fields()));
  const std::size_t position = number != 0 ? number - 1 : only_numeric_column(header, first, file.name);
  const std::string_view top = first.field_or_empty(position);
  if (!options.has_header &&
      (has_header ? may_be_typo(first, top) : may_be_header(header, first, position))) {
    reject("{}, line {}, column {}: {} {}; if it is a heading, give it to --column{}", file.name,
           first.line(), position + 1, excerpt(top), has_header ? "is not a number" : "may be no sample",
           has_header ? "" : " or add --first-row header, and if not, --first-row data");
  }
  header.wanted = {column};
  header.positions = {position};
  return header;
}

// If a list were split at its commas, the brackets would hide its first and last numbers.
bool is_bracketed(std::string_view text) {
  return ((text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'))) &&
         !is_label(text.substr(1, 1));
}

Values read_column(Table& table, char decimal_mark) {
  NumberColumn column(table, 0, has_percent_sign(table.heading_and_units(0)));
  NumberColumn::read_table(table, {&column}, decimal_mark, [&](Chunk& chunk) {
    while (chunk.next()) {
      if (column.read(chunk) != NumberColumn::Added::nothing) continue;
      const std::string_view cell = chunk.cell(0);
      if (is_missing(cell) || is_number(cell)) {
        column.add(chunk, std::numeric_limits<double>::quiet_NaN());
        continue;
      }
      if (printable(cell) != cell && table.header().used_width == 1) column.refuse(chunk, raw_advice);
      const bool near_the_top = chunk.line() < table.header().body.next_line() + 20;
      column.refuse(chunk, is_label(cell) && near_the_top ? "; if it is a heading, give it to --column" : "");
    }
  });
  return std::move(column).values();
}

std::vector<double> concatenate(std::vector<std::vector<double>> parts) {
  u64 count = 0;
  for (const std::vector<double>& part : parts) count += part.size();
  std::vector<double> samples;
  samples.reserve(count);
  for (std::vector<double>& part : parts) {
    samples.insert(samples.end(), part.begin(), part.end());
    part = std::vector<double>();  // frees it, to keep the peak memory low
  }
  return samples;
}

}  // namespace

std::vector<OptionSpec> sample_table_options() {
  return with_table_options(
      {{"column", "NAME", "The heading of a table's samples, or their column's number from 1"},
       {"first-row", "header|data", "What a table's first row is, where that is in doubt"}});
}

std::vector<double> read_sample_table(SharedReader reader, const Params& params) {
  const Options options(params);
  const File file = load_table_file(std::move(reader), params, raw_advice);
  if (trim(file.text()).empty()) return {};
  if (is_bracketed(trim(file.text())))
    reject("{} is JSON or a list in brackets; save the samples as a table, one a line", file.name);
  Table table(file, find_sample_column(file, options));
  Values values = read_column(table, options.hints.decimal_mark);
  const ScanState& state = table.state();
  // A header may be in a legacy encoding, but with no rows after it such bytes are more likely raw samples.
  if (state.data_rows == 0 && printable(table.heading(0)) != table.heading(0))
    reject("{} is not text{}", file.name, raw_advice);
  const bool by_name = !options.column.given.empty() && heading_is(table.heading(0), options.column.given);
  if (!by_name && state.other_table_rows > state.data_rows) {
    reject("{} has a longer table after its first, from line {} on; give a heading to --column", file.name,
           state.first_ignored_line);
  }
  table.report({{drop_totals(values, table, params), "of totals"}});
  return concatenate(std::move(values.parts));
}

std::vector<double> read_real_samples(const File& file) {
  Table table(file, {.body = {file.text(), no_separator},
                     .fields = {""},
                     .wanted = {Options({}).column},
                     .positions = {0}});
  return concatenate(read_column(table, '.').parts);
}

}  // namespace tally::datasets
