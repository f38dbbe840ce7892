#include "datasets/tables/sample_table.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

#include "datasets/formats/plain_number.hpp"
#include "datasets/tables/number_column.hpp"
#include "datasets/tables/options.hpp"
#include "datasets/tables/sniffer.hpp"
#include "datasets/tables/summary_label.hpp"

namespace tally::datasets {
namespace {

constexpr const char* raw_advice = "; raw float32 samples need the extension .f32 or --format f32";

struct Options {
  WantedColumn column;
  Hints hints;
  std::optional<bool> has_header;

  Options(const Params& params, const SampleColumn& wanted)
      : column{.contents = wanted.contents, .option = wanted.option, .numeric = true},
        hints{.decimal_mark = given_decimal_mark(params)} {
    const std::string& name = column.given = trim(wanted.given);
    if (all_digits(name)) std::from_chars(name.data(), name.data() + name.size(), hints.column_number);
    has_header = given_row_kind(params, "first-row", "header");
  }
};

std::size_t only_numeric_column(const Header& header, const Rows& first, const std::string& file_name) {
  if (header.used_width == 1) return 0;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0;
       const CellCounts& cells : count_cells(header.body, header.used_width, max_title_rows)) {
    // If a column of measurements were passed over, another could be picked by mistake.
    if (cells.numbers + cells.measurements != 0) positions.push_back(i);
    ++i;
  }
  // Data frames write their row numbers first, under no heading.
  if (header.line != 0 && positions.size() > 1 && positions[0] == 0 && header.fields[0].empty())
    positions.erase(positions.begin());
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
  Words starts;
  for (Rows row = header.body; starts.size() < 3 && row.next();) starts.emplace_back(row.fields()[0]);
  if (positions[0] == 0 && starts.size() == 3 && (counts_from(0, starts) || counts_from(1, starts)))
    refuse("no column of numbers but row numbers" + top);
  const bool spaced_header = header.line != 0 && contains(first.text(), "  ");
  if (is_aligned(first.separator()) && !spaced_header && positions[0] + 1 != header.used_width)
    refuse("words after its numbers, which may be units or columns" + top);
  return positions[0];
}

// Such as "age,0,5,10,15", or the "key,0" of a data frame whose columns have no names.
bool has_constant_step(const Rows& row) {
  std::vector<double> numbers;
  for (const std::string_view cell : row.fields()) {
    if (const std::optional<double> number = parse_number(cell)) numbers.push_back(*number);
  }
  const auto other_step = [&](double a, double b) { return a == b || b - a != numbers[1] - numbers[0]; };
  const Rows::Fields past_labels(std::ranges::find_if_not(row.fields(), is_label), row.fields().end());
  return (numbers.size() > 3 && std::ranges::adjacent_find(numbers, other_step) == numbers.end()) ||
         (counts_from(0, past_labels) && !is_aligned(row.separator()));
}

// Whether a first row that looks like data could be a header with a number for a heading.
bool may_be_header(const Rows& first, std::size_t width, std::size_t position) {
  const std::string_view cell = first.field_or_empty(position);
  const std::vector<CellCounts> columns = count_cells(first.ahead(), width, max_title_rows);
  const CellCounts& below = columns[position];
  if (below.numbers == 0 || !is_number(cell)) return false;
  if (is_year(cell) && 2 * below.years < below.numbers) return true;
  if (cell.ends_with('%') && below.percentages == 0) return true;
  // The names of the rows often have no heading.
  if (first.fields()[0].empty() && columns[0].numbers + columns[0].dates + columns[0].texts != 0) return true;
  // A plain list often starts with 0, so only a long one in which no other number is whole is in doubt.
  if (width == 1) return cell == "0" && below.wholes == 0 && below.numbers >= 8;
  // Numbers that serve as headings are whole, and differ from their neighbours.
  const auto may_be_heading = [](std::string_view one) { return !is_number(one) || all_digits(one); };
  return RowProfile(first).labels != 0 ||
         (has_constant_step(first) && !has_constant_step(first_of(first.ahead()))) ||
         (below.numbers > 1 && below.wholes == 0 && std::ranges::all_of(first.fields(), may_be_heading) &&
          std::ranges::adjacent_find(first.fields()) == first.fields().end());
}

// Whether a first row that looks like a header could be data with a typo.
bool may_be_typo(const Rows& first, std::string_view cell) {
  const RowProfile profile(first);
  return !cell.empty() && !is_number(cell) && !is_comment(first) && !profile.is_header() &&
         (!is_label(cell) || profile.others != 0);
}

Header find_sample_column(const File& file, const Options& options) {
  const WantedColumn& column = options.column;
  const u64 number = options.hints.column_number;
  if (!column.given.empty() && number == 0) return find_header(file, {column});
  const Layout layout = sniff_layout(file, options.hints);
  const Rows& first = layout.first;
  const bool has_header = options.has_header.value_or(layout.has_header);
  // A number such as 2020 may be a heading too.
  if (number != 0 && !match_column(column, first.fields()).best.empty() &&
      ((has_header && !is_comment(first)) || number > layout.width))
    return header_at(first, layout.title_rows, {column}, file);

  Header header = has_header ? header_at(first, layout.title_rows, {}, file)
                             : Header{first.again(), 0, layout.title_rows, Words(layout.width)};
  if (number > header.used_width)
    reject("{} has no column {}: line {} has {}", file.name, number, first.line(), first_few(first.fields()));
  const std::size_t position = number != 0 ? number - 1 : only_numeric_column(header, first, file.name);
  const std::string_view top = first.field_or_empty(position);
  if (!options.has_header &&
      (has_header ? may_be_typo(first, top) : may_be_header(first, layout.width, position))) {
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

// Each column is found by itself, since some may be given by heading and some by number.
Header find_sample_columns(const File& file, const std::vector<Options>& all) {
  const auto is_named = [](const Options& one) {
    return one.hints.column_number == 0 && !one.column.given.empty();
  };
  std::vector<WantedColumn> wanted;
  std::ranges::transform(all, std::back_inserter(wanted), &Options::column);
  if (std::ranges::all_of(all, is_named)) return find_header(file, wanted);
  Header header = find_sample_column(file, all.front());
  for (const Options& options : all | std::views::drop(1)) {
    const Header other = find_sample_column(file, options);
    if (other.line != header.line || other.fields != header.fields)
      reject("{}: the columns are not under one header; give them all by heading, or all by number",
             file.name);
    const auto same = std::ranges::find(header.positions, other.positions.front());
    if (same != header.positions.end() &&
        all[same - header.positions.begin()].column.given != options.column.given)
      reject("{}: {} is a column that was given already; a number is a heading, if one matches", file.name,
             excerpt(options.column.given));
    header.positions.push_back(other.positions.front());
  }
  header.wanted = wanted;
  return header;
}

bool is_chosen_by_heading(const Table& table, std::size_t index) {
  const std::string& given = table.header().wanted[index].given;
  return !given.empty() && heading_is(table.heading(index), given);
}

// A heading such as "Mass, kg" makes two columns of "12,5".
void refuse_split_numbers(const Table& table) {
  const Rows first = first_of(table.header().body.ahead());
  if (first.separator() != ',' || first.width() < 2 || !is_number(first.text())) return;
  reject("{}, line {}: with --decimal , {} is one number; give the whole heading to --column, with its comma",
         table.name(), first.line(), excerpt(first.text()));
}

void read_cell(const Chunk& chunk, const Table& table, std::size_t index, NumberColumn& column) {
  if (column.read(chunk) != NumberColumn::Added::nothing) return;
  const std::string_view cell = chunk.cell(index);
  // drop_totals() judges a row with a summary's label.
  if (is_missing(cell) || is_number(cell) || (table.header().used_width > 1 && is_summary_label(cell)))
    return column.add(chunk, std::numeric_limits<double>::quiet_NaN());
  if (printable(cell) != cell && table.header().used_width == 1) column.refuse(chunk, raw_advice);
  const bool may_be_heading = is_label(cell) && chunk.line() < table.header().body.next_line() + 20 &&
                              !is_chosen_by_heading(table, index);
  column.refuse(chunk, may_be_heading ? "; if it is a heading, give it to --column" : "");
}

std::vector<Values> read_columns(Table& table, char decimal_mark) {
  std::vector<NumberColumn> columns;
  while (columns.size() < table.header().wanted.size())
    columns.emplace_back(table, columns.size(), has_percent_sign(table.heading_and_units(columns.size())));
  table.read([&](Chunk& chunk) {
    for (NumberColumn& column : columns) column.start(chunk);
    while (chunk.next()) {
      for (std::size_t i = 0; i < columns.size(); ++i) read_cell(chunk, table, i, columns[i]);
    }
  });
  std::vector<Values> values(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) values[i] = std::move(columns[i]).values(decimal_mark);
  return values;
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

// In one column of short numbers that may be chance, but hardly in several.
bool ends_in_its_sum(const std::vector<double>& column) {
  return column.size() > 3 && std::abs(std::accumulate(column.begin(), column.end() - 1, 0.0) -
                                       column.back()) < 1e-9 * std::abs(column.back());
}

}  // namespace

std::vector<OptionSpec> sample_table_options() {
  return with_table_options(
      {{"column", "NAME", "The heading of a table's samples, or their column's number from 1"},
       {"first-row", "header|data", "What a table's first row is, where that is in doubt"}});
}

std::vector<double> read_sample_table(SharedReader reader, const Params& params) {
  const std::string* const given = text_param(params, "column");
  if (given != nullptr && trim(*given).empty())
    reject("--column takes the heading or the number of a column");
  return std::move(
      read_sample_columns(std::move(reader), params, {{given == nullptr ? "" : *given}}).front());
}

std::vector<std::vector<double>> read_sample_columns(SharedReader reader, const Params& params,
                                                     const std::vector<SampleColumn>& columns) {
  std::vector<Options> all;
  all.reserve(columns.size());
  for (const SampleColumn& column : columns) all.emplace_back(params, column);
  const Options& options = all.front();
  std::vector<std::vector<double>> samples(columns.size());
  const File file = load_table_file(std::move(reader), params, raw_advice);
  if (trim(file.text()).empty()) {
    if (options.column.given.empty()) return samples;
    reject("{} is empty, so it has no column {}", file.name, excerpt(options.column.given));
  }
  if (is_bracketed(trim(file.text())))
    reject("{} is JSON or a list in brackets; save the samples as a table, one a line", file.name);
  Table table(file, find_sample_columns(file, all), params);
  if (options.hints.decimal_mark == ',') refuse_split_numbers(table);
  std::vector<Values> values = read_columns(table, options.hints.decimal_mark);
  const u64 rows = table.count(ScanState::data).rows;
  // A header may be in a legacy encoding, but with no rows after it such bytes are more likely raw samples.
  if (rows == 0 && printable(table.heading(0)) != table.heading(0))
    reject("{} is not text{}", file.name, raw_advice);
  if (const RowCount& notes = table.count(ScanState::notes); rows == 0 && notes.rows != 0) {
    reject("{}, line {}: no row fits the header; if its separator differs, give --column a number", file.name,
           notes.first_line);
  }
  const RowCount& others = table.count(ScanState::other_data);
  if (!is_chosen_by_heading(table, 0) && others.rows > rows)
    reject("{} has a longer table after its first, from line {} on; give a heading to --column", file.name,
           others.first_line);
  const u64 totals = drop_totals(values, table, params);
  for (std::size_t i = 0; i < columns.size(); ++i) samples[i] = concatenate(std::move(values[i].parts));
  table.report({{totals, "of totals"}});
  if (columns.size() > 1 && !params.contains("last-row") && std::ranges::all_of(samples, ends_in_its_sum))
    reject("{}: the last row has the sums of the others; add --last-row total or --last-row data", file.name);
  return samples;
}

std::vector<double> read_real_samples(const File& file) {
  Table table(file,
              {.body = {file.text(), no_separator},
               .fields = {""},
               .wanted = {Options({}, {}).column},
               .positions = {0}},
              {});
  return concatenate(std::move(read_columns(table, '.').front().parts));
}

}  // namespace tally::datasets
