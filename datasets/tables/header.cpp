#include "datasets/tables/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tuple>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "datasets/tables/table_text.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

// A row, tried as the header.
struct Attempt {
  Rows before;  // its next row is the one
  u64 line;
  u64 title_rows;
  i64 width;
  std::vector<const WantedColumn*> lacking = {};
  i64 fitting = 0;  // of the next few rows
  i64 numbers = 0;  // in those

  // The least is the best: the first whole header, or else the widest of the nearest misses. A title
  // has blanks and may have the right words, so aligned columns come last, and need rows that fit.
  auto rank() const {
    const bool aligned = is_aligned(before.separator());
    return std::tuple(lacking.size(), aligned, lacking.empty() ? -fitting : -width, line, -numbers);
  }

  void count_fitting(const Rows& row) {
    constexpr u64 most_rows = 8;
    for (Rows below = row.ahead(); below.next() && below.line() <= row.line() + most_rows;) {
      if (below.fields().size() != row.fields().size()) continue;
      const i64 count = std::ranges::count_if(below.fields(), is_number);
      fitting += count == 0 ? 0 : 1;
      numbers += count;
    }
  }
};

std::string why_no_header(const WantedColumn& column, const Rows& nearest, const File& file) {
  Words names;
  if (!column.given.empty()) names.push_back(excerpt(column.given));
  for (const Words& group : column.usual) std::ranges::transform(group, std::back_inserter(names), excerpt);
  const std::string_view top(file.text().begin(), nearest.rest().begin());
  return fmt::format(
      "{} has no header with a column of {} ({}): line {} has {}; {}{}", file.name, column.holds,
      fmt::join(names, " or "), nearest.line(), listed(nearest.fields()),
      nearest.fields().size() == 1
          ? "columns must be separated by commas, semicolons, tabs or spaces, and have one heading each"
          : "name the column with " + column.option,
      advice_on_encoding(top));
}

std::optional<std::size_t> place_of(const WantedColumn& column, const Rows& row,
                                    const std::string& file_name) {
  auto [places, doubtful] = candidates_for(column, row.fields());
  // Beside the wanted headings lie others such as "Portfolio Value", and only numbers can be told apart.
  if (column.optional && !column.numeric) doubtful.clear();
  if (places.size() <= 1 && doubtful.empty()) return places.empty() ? std::nullopt : std::optional(places[0]);
  places.insert(places.end(), doubtful.begin(), doubtful.end());
  std::vector<std::string_view> headings(places.size());
  std::ranges::transform(places, headings.begin(), [&](std::size_t place) { return row.fields()[place]; });
  const bool twice = headings.size() > 1 && equal_in_any_case(headings[0], headings[1]);
  throw InputError(fmt::format("{}, line {}: {} could hold the {}; {}{}", file_name, row.line(),
                               listed(headings), column.holds,
                               twice || column.option.empty() ? "rename one"
                               : column.optional ? "choose with " + column.option + ", or give it '' for none"
                                                 : "choose with " + column.option,
                               advice_on_encoding(row.text())));
}

void take_units(Header& header) {
  const auto has_name = [&](const Rows& row) {
    for (std::size_t i = 0; i < header.wanted.size(); ++i) {
      const std::size_t place = header.places[i].value_or(row.fields().size());
      if (!header.wanted[i].numeric && place < row.fields().size() &&
          has_letter_or_digit(row.fields()[place]))
        return true;
    }
    return false;
  };
  constexpr u64 most_rows = 8;
  for (Rows row = header.rows.ahead(); header.unit_rows.size() < most_rows && row.next();) {
    if (row.text().empty()) continue;
    // Under one heading, a row of signs is a gap and no ruled line.
    const bool ruled = !has_letter_or_digit(row.text()) &&
                       (header.named_fields > 1 || (header.commented && row.text().starts_with('#')));
    if (row.filled() == 0 || (!ruled && !is_comment(row) && (has_name(row) || !is_units(row)))) return;
    header.unit_rows.push_back(row.text());
    header.rows = row.ahead();
    if (row.fields().size() < header.named_fields) continue;
    for (std::size_t i = 0; i < header.named_fields; ++i) (header.units[i] += ' ') += row.fields()[i];
  }
}

}  // namespace

Header header_at(const Rows& row, u64 title_rows, const std::vector<WantedColumn>& wanted,
                 const std::string& file_name) {
  check_cell_lengths(row, file_name);
  const Rows::Fields fields = row.fields();
  Header header{row.ahead(), row.line(), title_rows, {fields.begin(), fields.end()}, row.named()};
  header.units.resize(fields.size());
  header.wanted = wanted;
  for (const WantedColumn& column : wanted) header.places.push_back(place_of(column, row, file_name));
  header.commented = is_comment(row);
  take_units(header);
  return header;
}

Header find_header(const File& file, const std::vector<WantedColumn>& wanted) {
  std::optional<Attempt> best;
  // Single spaces that part no more numbers lie within cells, as in "Avg Cost" and "Apple Inc".
  for (const char separator : {',', ';', '\t', no_separator, wide_blanks, blanks}) {
    Rows rows(file.text(), separator);
    u64 titles = 0;
    for (Rows before = rows.ahead(); titles <= most_title_rows && rows.next(); before = rows.ahead()) {
      if (best && best->lacking.empty() && !is_aligned(best->before.separator()) && rows.line() >= best->line)
        break;
      if (rows.filled() == 0) continue;
      Attempt attempt{before.ahead(), rows.line(), titles++, std::ssize(rows.fields())};
      if (attempt.width == 1 && separator != no_separator) continue;
      for (const WantedColumn& column : wanted) {
        if (column.optional && column.given.empty()) continue;
        const Candidates candidates = candidates_for(column, rows.fields());
        if (candidates.best.empty()) attempt.lacking.push_back(&column);
      }
      if (is_aligned(separator) && attempt.lacking.size() < wanted.size()) attempt.count_fitting(rows);
      if (is_aligned(separator) && attempt.fitting == 0) continue;
      const bool whole = attempt.lacking.empty();
      if (!best || attempt.rank() < best->rank()) best = std::move(attempt);
      if (whole) break;
    }
  }
  if (!best) throw InputError(file.name + " is empty; a table needs at least its header");
  Rows& row = best->before;
  row.next();
  if (!best->lacking.empty()) throw InputError(why_no_header(*best->lacking.front(), row, file));
  return header_at(row, best->title_rows, wanted, file.name);
}

std::string listed(Rows::Fields fields) {
  constexpr std::size_t most = 20;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(most, fields.size()); ++i) shown.push_back(excerpt(fields[i]));
  return fmt::format("{}{}", fmt::join(shown, ", "), fields.size() > most ? ", ..." : "");
}

}  // namespace tally::datasets
