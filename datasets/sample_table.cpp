#include "datasets/sample_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "datasets/cells.hpp"
#include "datasets/layout.hpp"
#include "datasets/number_column.hpp"
#include "datasets/sample_doubts.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

constexpr const char* raw_advice = "; raw float32 samples need the extension .f32 or --format f32";

WantedColumn samples_headed(std::vector<std::string> names) {
  return {.holds = "samples", .names = std::move(names), .numeric = true, .option = "--column"};
}

// What --column gives, if it is a whole number from 1 up, and else 0.
u64 as_position(const std::string& given) {
  u64 position = 0;
  const char* const end = given.data() + given.size();
  return std::from_chars(given.data(), end, position).ptr == end ? position : 0;
}

// Those that have a number. It judges by the first rows, and goes on only while a column has shown nothing.
std::vector<std::size_t> columns_of_numbers(const Header& header) {
  struct Counts {
    u64 numbers = 0;
    u64 texts = 0;
  };
  std::vector<Counts> counts(header.named_fields);
  u64 undecided = counts.size();
  u64 seen = 0;
  for (Rows rows = header.rows.ahead(); (seen < most_title_rows || undecided != 0) && rows.next();) {
    if (rows.filled() == 0 || rows.fields().size() < counts.size()) continue;
    const bool early = seen++ < most_title_rows;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const bool first = counts[i].numbers + counts[i].texts == 0;
      if (!(early || first) || is_missing(rows.fields()[i])) continue;
      ++(is_number(rows.fields()[i]) ? counts[i].numbers : counts[i].texts);
      if (first) --undecided;
    }
  }
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i].numbers != 0) places.push_back(i);
  }
  // Data frames write their row numbers first, under no heading.
  if (header.line != 0 && places.size() > 1 && places[0] == 0 && header.fields[0].empty())
    places.erase(places.begin());
  return places;
}

std::size_t only_column(const Header& header, const Rows& first, const std::string& file_name) {
  if (header.named_fields == 1) return 0;
  const std::vector<std::size_t> places = columns_of_numbers(header);
  if (places.size() == 1) return places[0];
  if (places.empty()) {
    throw InputError(fmt::format("{} has no column of numbers: line {} has {}; choose one with --column",
                                 file_name, first.line(), listed(first.fields())));
  }
  constexpr std::size_t most = 20;
  std::vector<std::string> labels;
  for (const std::size_t place : std::span(places).first(std::min(most, places.size())))
    labels.push_back(header.fields[place].empty() ? std::to_string(place + 1)
                                                  : excerpt(header.fields[place]));
  throw InputError(fmt::format("{} has {}several columns of numbers: {}{}; choose one with --column",
                               file_name, header.line == 0 ? "no header, and " : "", fmt::join(labels, ", "),
                               places.size() > most ? ", ..." : ""));
}

// The header that has the column `name`, wherever it is.
Header header_with(const std::string& name, const File& file) {
  Header header = find_header(file, {samples_headed({name})});
  if (header.fields.size() == 1) header.rows = {header.rows.rest(), no_separator, header.rows.next_line()};
  return header;
}

// One that the user did not name may be a first sample, mistyped or with a word before it.
void check_heading(const Header& header, std::size_t place, const std::string& file_name) {
  const std::string_view heading = header.fields[place];
  const std::string about =
      fmt::format("{}, line {}, column {}: {}", file_name, header.line, place + 1, excerpt(heading));
  if (!heading.empty() && !is_words(heading))
    throw InputError(about + " is not a number; if it is the header, give it to --column");
  const std::string_view from_digits(std::ranges::find_if(heading, is_digit), heading.end());
  if (is_number(from_digits) && !std::ranges::all_of(from_digits, is_digit))
    warn(about + " ends in a number, and is taken as the header");
}

// A data frame with no names heads its row numbers with nothing, and its columns with 0, 1, 2 and so on.
bool numbers_its_columns(const Rows& row) {
  const Rows::Fields fields = row.fields();
  if (fields.size() < 2 || !fields[0].empty()) return false;
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i - 1)) return false;
  }
  Rows below = row.ahead();
  return below.next() && below.fields()[0] == "0";
}

Header find_samples(const File& file, const std::string& given, char decimal_mark) {
  const u64 position = as_position(given);
  Layout layout = find_layout(file, position > 1                          ? Commas::between_columns
                                    : position == 1 && decimal_mark == 0  ? Commas::as_the_header_has_them
                                    : decimal_mark != 0 || !given.empty() ? Commas::in_numbers
                                                                          : Commas::unknown);
  Rows first = layout.rows.ahead();
  first.next();
  const bool numbered = !layout.headed && numbers_its_columns(first);
  layout.headed = layout.headed || numbered;
  const WantedColumn named = samples_headed({given});
  const bool has_name = !given.empty() && !places_of(named, first.fields()).empty();
  if (has_name && layout.headed) return header_at(first, layout.title_rows, {named}, file.name);
  if (!given.empty() && position == 0) return header_with(given, file);
  if (has_name && position > layout.width) {
    warn(fmt::format("{}: line {} is taken as the header, since it has {}", file.name, first.line(),
                     excerpt(given)));
    return header_at(first, layout.title_rows, {named}, file.name);
  }
  if (!layout.doubt.empty() && decimal_mark != ',') {
    throw InputError(fmt::format("{}, {}; give one of its headings to --column, or remove the title",
                                 file.name, layout.doubt));
  }

  Header header = layout.headed ? header_at(first, layout.title_rows, {}, file.name)
                                : Header{layout.rows.ahead(), 0, layout.title_rows,
                                         std::vector<std::string>(layout.width), layout.width};
  if (position > header.named_fields) {
    throw InputError(fmt::format("{} has no column {}: line {} has {}", file.name, position, first.line(),
                                 listed(first.fields())));
  }
  const std::size_t place = position != 0 ? position - 1 : only_column(header, first, file.name);
  if (!numbered) check_heading(header, place, file.name);
  header.wanted = {samples_headed({})};
  header.places = {place};
  return header;
}

// Split at its commas, a list would lose its first and last numbers to the brackets.
bool is_bracketed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return false;
  const char last = text[text.find_last_not_of(" \t\r\n")];
  return ((text[first] == '[' && last == ']') || (text[first] == '{' && last == '}')) &&
         !is_words(text.substr(first + 1, 1));
}

// With a no-break space or a currency sign as one byte.
bool is_number_in_old_encoding(std::string_view cell) {
  std::string ascii(cell);
  return std::erase_if(ascii, [](unsigned char c) { return c >= 0x80; }) != 0 && printable(cell) != cell &&
         is_number(trim_cell(ascii));
}

// What else a cell that is no number may be.
std::string advice_on(const Stretch& row, const Header& header) {
  constexpr u64 near_the_top = 20;
  const std::string_view cell = row.cell(0);
  if (is_number(cell)) return "";
  if (is_number_in_old_encoding(cell)) return "; the file is not UTF-8, so save it as that";
  if (printable(cell) != cell && header.named_fields == 1) return std::string(", and not text") + raw_advice;
  if (is_words(cell) && row.line() < header.rows.next_line() + near_the_top)
    return "; if it is the header, give it to --column";
  const std::size_t gap = cell.find_first_of(" |");
  if (header.named_fields == 1 && gap != std::string_view::npos && is_number(cell.substr(0, gap)) &&
      is_number(cell.substr(cell.find_last_of(" |") + 1))) {
    return "; columns must be separated by commas, semicolons or tabs";
  }
  return "";
}

std::vector<double> read_column(Table& table, char decimal_mark) {
  NumberColumn column(table, 0, NumberColumn::Gaps::kept);
  NumberColumn::read_table(table, {&column}, decimal_mark, [&](Stretch& rows) {
    while (rows.next()) {
      try {
        column.read(rows);
      } catch (const InputError& error) {
        throw InputError(error.what() + advice_on(rows, table.header()));
      }
    }
  });
  std::vector<std::vector<double>> parts = std::move(column).values();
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
  return {{"column", "NAME", "The header of a table's samples, or their column's number from 1"},
          decimal_option()};
}

std::vector<double> read_sample_table(SharedReader reader, const Params& params) {
  const char decimal_mark = given_decimal_mark(params);
  const std::string* const option = text_param(params, "column");
  const std::string given(option == nullptr ? "" : trim_cell(*option));
  if (option != nullptr && given.empty())
    throw InputError("--column takes the header or the number of a column");

  File file = read_table_text(std::move(reader), raw_advice);
  if (trim_cell(file.text()).empty()) return {};
  if (is_bracketed(file.text()))
    throw InputError(file.name + " is JSON or a list in brackets; save the samples as a table, one a line");
  Header header = find_samples(file, given, decimal_mark);
  Table table(std::move(file), std::move(header));
  std::vector<double> samples = read_column(table, decimal_mark);
  // A header may be in an old encoding, but with nothing after it such bytes are more likely raw samples.
  if (samples.empty() && printable(table.heading(0)) != table.heading(0))
    throw InputError(table.name() + " is not text" + raw_advice);
  table.report();
  warn_of_doubts(table, !given.empty());
  return samples;
}

std::vector<double> read_real_samples(File file) {
  Header header = find_samples(file, "", '.');
  Table table(std::move(file), std::move(header));
  return read_column(table, '.');
}

}  // namespace tally::datasets
