#include "datasets/tables/header.hpp"

#include <tuple>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"

namespace tally::datasets {
namespace {

// A row that is tried as the header.
struct Candidate {
  static constexpr u64 none = ~u64{0};

  Rows row;
  u64 title_rows;
  std::vector<const WantedColumn*> missing = {};
  std::size_t position = 0;  // of a numeric column
  u64 data_line = none;      // of the first row below that fits it and has a number
  i64 fitting_rows = 0;      // among the next few

  // The smallest wins. A title or a comment may have the right words too, but the header is fuller, or nearer
  // the data. Blanks make any row full. Of the rows that lack a column, the first of the widest is shown.
  auto rank() const {
    const i64 width = std::min(std::ssize(row.used_fields()), is_aligned(row.separator()) ? 2 : INT64_MAX);
    return std::tuple(missing.size(), data_line, -fitting_rows, -width,
                      missing.empty() ? ~row.line() : row.line());
  }

  // A comment or a setting above the header gives way to it. Of two comments, either may be the header.
  bool contradicts(const Candidate& above) const {
    const auto is_plain = [](const Rows& one) { return !is_comment(one) && !has_number(one); };
    return data_line != none && data_line == above.data_line && row.line() > above.row.line() &&
           row.used_width() == above.row.used_width() && position != above.position &&
           (is_plain(above.row) || (is_comment(row) && is_comment(above.row)));
  }

  void find_data(std::size_t row_names) {
    constexpr u64 lookahead = 64;
    constexpr u64 counted_lines = 8;
    for (Rows below = row.ahead(); below.next() && below.line() <= row.line() + lookahead;) {
      if (!has_width(below, row.used_width() + row_names) || !has_number(below) || is_comment(below))
        continue;
      if (is_label(below.fields()[position + row_names])) continue;
      data_line = std::min(data_line, below.line());
      if (below.line() < data_line + counted_lines) ++fitting_rows;
    }
  }
};

[[noreturn]] void reject_missing_column(const WantedColumn& column, const Rows& nearest, const File& file) {
  Words names;
  if (!column.given.empty()) names.push_back(excerpt(column.given));
  for (const Words& group : column.synonyms)
    std::ranges::transform(group, std::back_inserter(names), excerpt);
  const char* const verb = column.option == "--column" ? "name or number" : "name";
  reject("{} has no header with a column of {} ({}): line {} has {}; {}{} the column with {}{}", file.name,
         column.contents, fmt::join(names, " or "), nearest.line(), first_few(nearest.fields()),
         nearest.width() == 1
             ? "columns must be separated by commas, semicolons, tabs or spaces, and have one heading each, "
               "row names too; or else "
         : nearest.field_or_empty(0).empty() ? "give the first column a heading, or "
                                             : "",
         verb, column.option, advice_on_encoding({file.text().begin(), nearest.rest().begin()}));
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

// Years alone could be data, so the row must also lack a name, or lie under a heading that is repeated.
bool has_year_subheadings(const Rows& row, const Header& header) {
  const RowProfile profile(row);
  if (row.fields()[0].empty() && profile.years == row.filled())
    return count_cells(row.ahead(), 1, 32)[0].texts != 0;
  const auto same = [](const std::string& a, const std::string& b) { return !a.empty() && a == b; };
  return profile.years_in_sequence && profile.matches == 0 &&
         std::ranges::adjacent_find(header.fields, same) != header.fields.end();
}

// R's unquoted row numbers have no heading, so an empty last column looks like a tab at the end of each row.
bool may_omit_row_numbers(const Header& header) {
  Words starts;
  for (Rows row = header.body.ahead(); row.separator() == '\t' && starts.size() < 3 && row.next();) {
    if (row.width() != header.fields.size() + 1 || !row.fields().back().empty()) return false;
    starts.emplace_back(row.fields()[0]);
  }
  return starts.size() > 1 && counts_from(1, starts);
}

// Moves the header's body past any units, subheadings, comments and ruled lines.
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
    const bool is_units = is_comment(row)
                              ? !has_number(row)
                              : !has_name(row) && (is_unit_row(row) || has_year_subheadings(row, header));
    if (row.filled() == 0 || !(ruled || is_units)) return;
    header.unit_rows.push_back(row.text());
    header.body = row.ahead();
    if (row.width() < header.used_width) continue;
    for (std::size_t i = 0; i < header.used_width; ++i) (header.units[i] += ' ') += row.fields()[i];
  }
}

// As with a heading such as "Shares (000s)", only the user can say that the numbers will do as they are.
void refuse_scaled_units(const Header& header, const File& file) {
  static const Words scales = words_of("k m mm mn bn thousand thousands million millions tsd mio");
  for (std::size_t i = 0; i < header.wanted.size(); ++i) {
    const WantedColumn& column = header.wanted[i];
    if (!column.numeric || column.synonyms.empty() || !header.positions[i]) continue;
    if (const std::string& unit = header.units[*header.positions[i]];
        contains(unit, "000") || has_word(unit, scales)) {
      reject("{}: the {} have the unit {}; multiply them out, or take them as they are with {}", file.name,
             column.contents, excerpt(trim(unit)), column.option);
    }
  }
}

}  // namespace

bool omits_row_names(const Rows& row, const File& file) {
  const Rows below = first_of(row.ahead());
  if (below.width() != row.used_width() + 1) return false;
  const auto indent = [&](const Rows& one) {
    const std::string_view before(file.text().begin(), one.text().begin());
    return before.size() - (before.find_last_not_of(' ') + 1);
  };
  // R quotes the headings and the names, but no numbers. Unless it numbers the rows or parts them by spaces,
  // the extra cell could as well be the last. pandas indents the headings past the names.
  const bool like_r = row.text().starts_with('"') &&
                      std::ranges::count(below.text(), '"') < 2 * std::ssize(below.used_fields());
  return (like_r && below.text().starts_with(is_aligned(row.separator()) ? "\"" : "\"1\"")) ||
         (is_aligned(row.separator()) && indent(row) > indent(below) + below.fields()[0].size());
}

Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted, const File& file) {
  Words fields(omits_row_names(row, file) ? 1 : 0);
  const std::size_t used_width = fields.size() + row.used_width();
  fields.insert(fields.end(), row.fields().begin(), row.fields().end());
  Header header{row.ahead(), row.line(), title_rows, std::move(fields), used_width};
  header.wanted = wanted;
  for (const WantedColumn& column : wanted) {
    auto& position = header.positions.emplace_back(position_of(column, row, file.name));
    if (position) *position += used_width - row.used_width();
  }
  header.is_comment = is_comment(row);
  take_unit_rows(header);
  refuse_scaled_units(header, file);
  return header;
}

Header find_header(const File& file, const std::vector<WantedColumn>& wanted) {
  std::optional<Candidate> best;
  // The first wins a tie, so "Avg Cost" stays one cell unless more rows fit when it is split.
  for (const char separator : {',', ';', '\t', no_separator, wide_blanks, blanks}) {
    u64 titles = 0;
    for (Rows row(file.text(), separator); titles <= max_title_rows && row.next();) {
      if (best && row.line() > best->data_line) break;
      if (row.filled() == 0) continue;
      Candidate one{first_of(row.again()), titles++};
      for (const WantedColumn& column : wanted) {
        if (column.optional && column.given.empty()) continue;
        const std::vector<std::size_t> matches = match_column(column, row.fields()).best;
        if (matches.empty()) one.missing.push_back(&column);
        if (!matches.empty() && column.numeric) one.position = matches[0];
      }
      const bool row_names = one.missing.empty() && omits_row_names(row, file);
      if (row.width() == 1 && separator != no_separator && !row_names) continue;
      if (one.missing.size() < wanted.size()) one.find_data(row_names ? 1 : 0);
      if (is_aligned(separator) && one.fitting_rows == 0) continue;  // any title has blanks
      // The headings of several columns are no accident, even above no data.
      if (wanted.size() > 1 && !is_aligned(separator) && !is_comment(row)) one.data_line = row.line();
      if (!one.missing.empty()) std::tie(one.data_line, one.fitting_rows) = std::pair(Candidate::none, 0);
      if (best && one.contradicts(*best)) {
        reject("{}: lines {} and {} have the heading above different columns; remove one{}", file.name,
               best->row.line(), row.line(), wanted.size() == 1 ? ", or give a number to --column" : "");
      }
      if (!best || one.rank() < best->rank()) best = std::move(one);
    }
  }
  if (!best) reject("{} is empty; a table needs at least its header", file.name);
  if (!best->missing.empty()) reject_missing_column(*best->missing.front(), best->row, file);
  Header header = header_at(best->row, best->title_rows, wanted, file);
  if (may_omit_row_numbers(header)) {
    reject(
        "{}, line {}: either the row numbers or the empty last column have no heading; add a tab at that end "
        "of "
        "the header{}",
        file.name, header.line, wanted[0].numeric ? ", or give a number to --column" : "");
  }
  return header;
}

}  // namespace tally::datasets
