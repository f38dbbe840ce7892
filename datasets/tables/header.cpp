#include "datasets/tables/header.hpp"

#include <tuple>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"
#include "datasets/tables/row_kinds.hpp"

namespace tally::datasets {
namespace {

// A row that is tried as the header.
struct Candidate {
  Rows start;  // its next row is the candidate
  u64 title_rows;
  i64 width;
  bool aligned = is_aligned(start.separator());
  std::vector<const WantedColumn*> missing = {};
  i64 fitting_rows = 0;  // how many of the next few have the same width and a number
  i64 numbers = 0;       // in those rows

  // The smallest wins: the first complete header, or else the widest of the nearest misses. A title has
  // blanks and may have the right words, so aligned columns come last.
  auto rank() const {
    return std::tuple(missing.size(), aligned, missing.empty() ? -fitting_rows : -width, start.next_line(),
                      -numbers);
  }

  void count_fitting_rows(const Rows& row) {
    constexpr u64 lookahead = 8;
    for (Rows below = row.ahead(); below.next() && below.line() <= row.line() + lookahead;) {
      const i64 count = below.width() == row.width() ? std::ranges::count_if(below.fields(), is_number) : 0;
      fitting_rows += count == 0 ? 0 : 1;
      numbers += count;
    }
  }
};

[[noreturn]] void reject_missing_column(const WantedColumn& column, const Rows& nearest, const File& file) {
  Words names;
  if (!column.given.empty()) names.push_back(excerpt(column.given));
  for (const Words& group : column.synonyms)
    std::ranges::transform(group, std::back_inserter(names), excerpt);
  reject("{} has no header with a column of {} ({}): line {} has {}; {}{}", file.name, column.contents,
         fmt::join(names, " or "), nearest.line(), first_few(nearest.fields()),
         nearest.width() == 1
             ? "columns must be separated by commas, semicolons, tabs or spaces, and have one heading each"
             : "name the column with " + column.option,
         advice_on_encoding({file.text().begin(), nearest.rest().begin()}));
}

std::optional<std::size_t> position_of(const WantedColumn& column, const Rows& row,
                                       const std::string& file_name) {
  auto [matches, doubtful] = match_column(column, row.fields());
  // An optional column of text often has lookalikes, such as "Portfolio Value", which are no reason to stop.
  if (column.optional && !column.numeric) doubtful.clear();
  // Exports repeat a heading such as "Currency" after each amount, and no option chooses among those.
  if ((matches.size() <= 1 || column.option.empty()) && doubtful.empty())
    return matches.empty() ? std::nullopt : std::optional(matches[0]);
  matches.insert(matches.end(), doubtful.begin(), doubtful.end());
  const Rows::Fields headings = row.fields();
  const bool duplicate =
      matches.size() > 1 && equal_ignoring_case(headings[matches[0]], headings[matches[1]]);
  const std::string choose =
      "choose with " + column.option + (column.optional ? ", or give it '' for none" : "");
  reject("{}, line {}: {} could hold the {}; {}{}", file_name, row.line(),
         first_few(matches, [&](std::size_t i) { return excerpt(headings[i]); }), column.contents,
         duplicate ? "rename one" : choose, advice_on_encoding(row.text()));
}

// Moves the header's body past any units, comments and ruled lines.
void take_unit_rows(Header& header) {
  const auto has_name = [&](const Rows& row) {
    for (std::size_t i = 0; i < header.wanted.size(); ++i) {
      const std::string_view cell = row.field_or_empty(header.positions[i].value_or(row.width()));
      if (!header.wanted[i].numeric && has_letter_or_digit(cell)) return true;
    }
    return false;
  };
  constexpr u64 max_rows = 8;
  for (Rows row = header.body.ahead(); header.unit_rows.size() < max_rows && row.next();) {
    if (row.text().empty()) continue;
    // Under a single heading, a row such as "---" is a missing value and not a ruled line.
    const bool ruled = !has_letter_or_digit(row.text()) &&
                       (header.used_width > 1 || (header.is_comment && row.text().starts_with('#')));
    if (row.filled() == 0 || (!ruled && !is_comment(row) && (has_name(row) || !is_unit_row(row)))) return;
    header.unit_rows.push_back(row.text());
    header.body = row.ahead();
    if (row.width() < header.used_width) continue;
    for (std::size_t i = 0; i < header.used_width; ++i) (header.units[i] += ' ') += row.fields()[i];
  }
}

}  // namespace

Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted,
                 const std::string& file_name) {
  check_cell_lengths(row, file_name);
  Header header{
      row.ahead(), row.line(), title_rows, {row.fields().begin(), row.fields().end()}, row.used_width()};
  header.wanted = wanted;
  for (const WantedColumn& column : wanted) header.positions.push_back(position_of(column, row, file_name));
  header.is_comment = is_comment(row);
  take_unit_rows(header);
  return header;
}

Header find_header(const File& file, const std::vector<WantedColumn>& wanted) {
  std::optional<Candidate> best;
  // Wide blanks come before blanks, so that "Avg Cost" stays one cell unless splitting it finds more numbers.
  for (const char separator : {',', ';', '\t', no_separator, wide_blanks, blanks}) {
    u64 titles = 0;
    for (Rows row(file.text(), separator); titles <= max_title_rows && row.next();) {
      if (best && best->missing.empty() && !best->aligned && row.line() >= best->start.next_line()) break;
      if (row.filled() == 0) continue;
      Candidate candidate{row.again(), titles++, std::ssize(row.fields())};
      if (row.width() == 1 && separator != no_separator) continue;
      for (const WantedColumn& column : wanted) {
        const bool required = !column.optional || !column.given.empty();
        if (required && match_column(column, row.fields()).best.empty()) candidate.missing.push_back(&column);
      }
      if (candidate.aligned && candidate.missing.size() < wanted.size()) candidate.count_fitting_rows(row);
      if (candidate.aligned && candidate.fitting_rows == 0) continue;
      if (!best || candidate.rank() < best->rank()) best = candidate;
      if (candidate.missing.empty()) break;
    }
  }
  if (!best) reject("{} is empty; a table needs at least its header", file.name);
  const Rows row = first_of(best->start);
  if (!best->missing.empty()) reject_missing_column(*best->missing.front(), row, file);
  return header_at(row, best->title_rows, wanted, file.name);
}

}  // namespace tally::datasets
