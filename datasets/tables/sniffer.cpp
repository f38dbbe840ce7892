#include "datasets/tables/sniffer.hpp"

#include <map>
#include <tuple>

#include "datasets/tables/row_kinds.hpp"

namespace tally::datasets {
namespace {

// Whether the row shows signs of another separator: a quote that opens after one, or, in aligned columns, a
// comma that is not within a number.
bool has_other_separator(const Rows& row) {
  const auto shows_one = [&](std::string_view field) {
    if (row.separator() == blanks && contains(field, ",") && !is_number(field)) return true;
    if (is_aligned(row.separator()) && field.ends_with(',')) return true;
    const std::string_view before_quote = field.substr(0, field.rfind('"'));
    return std::ranges::count(field, '"') % 2 == 1 &&
           (before_quote.ends_with(',') || before_quote.ends_with(';'));
  };
  return row.stray_quote() || std::ranges::any_of(row.fields(), shows_one);
}

struct RowSummary {
  Rows start;  // its next row is the one summarized
  std::size_t width;
  std::size_t used_width;
  u64 filled;
  bool after_break;  // the row above is empty or a comment
  bool comment;
  bool starts_with_label;
  u64 numbers = 0;
  std::size_t numbers_end = 0;  // one past the last field with a number

  Rows row() const { return first_of(start); }
  u64 line() const { return start.next_line(); }
  std::string shown() const { return fmt::format("line {}: {}", line(), excerpt(row().text())); }
};

// The first non-empty rows of a file, split at one separator.
struct Trial {
  char separator;
  std::vector<RowSummary> rows = {};
  std::size_t width = 1;  // the most common one among rows with a number
  u64 value_rows = 0;     // how many have that width and a number
  std::size_t first = 0;  // the index of the first of those

  Trial(const File& file, char split_at) : separator(split_at) {
    std::map<std::size_t, u64> rows_of_width;
    bool after_break = false;
    u64 bytes = 0;  // bounds the work on very long rows
    for (Rows row(file.text(), separator);
         rows.size() <= max_title_rows + 100 && bytes < max_line_bytes && row.next();) {
      const Rows::Fields fields = row.fields();
      const bool quoted_empty_cell = separator == no_separator && row.text().ends_with('"');
      if (row.filled() == 0 && !quoted_empty_cell) {
        after_break = true;
        continue;
      }
      RowSummary summary{row.again(), row.width(),     row.used_width(),   row.filled(),
                         after_break, is_comment(row), is_label(fields[0])};
      for (std::size_t i = 0; i < fields.size() && !summary.comment; ++i) {
        if (is_missing(fields[i]) || !is_number(fields[i])) continue;
        ++summary.numbers;
        summary.numbers_end = i + 1;
      }
      if (summary.numbers != 0 && (row.width() > 1 || separator == no_separator) && !has_other_separator(row))
        ++rows_of_width[row.width()];
      after_break = summary.comment || row.filled() == 0;
      bytes += row.text().size();
      rows.push_back(std::move(summary));
    }
    for (const auto& [each_width, count] : rows_of_width) {  // a tie goes to the wider
      if (count >= value_rows) std::tie(width, value_rows) = std::pair(each_width, count);
    }
    while (value_rows != 0 && !has_values(rows[first])) ++first;
  }

  bool has_values(const RowSummary& row) const { return row.numbers != 0 && row.width == width; }

  // Judges by the row above the first number. With one column a title has the right width too, but a break
  // follows it, or it is a comment of several words.
  bool has_header() const {
    if (first == 0 || rows[first - 1].width != width) return false;
    if (width > 1) return true;
    if (rows[first - 1].comment) return words_of(rows[first - 1].row().text()).size() == 1;
    return !rows[first].after_break || rows[std::min(first + 1, rows.size() - 1)].after_break;
  }
};

// pandas writes no heading above its index, and numbers the columns that have no names.
bool is_pandas_header(const Rows& row) {
  return row.fields()[0].empty() && counts_from(0, row.fields().subspan(1));
}

bool is_header(const RowSummary& summary) {
  const Rows row = summary.row();
  return RowProfile(row).is_header() || is_pandas_header(row);
}

// Such as "Oslo,NA" or "2024-01-01,".
bool is_data_without_numbers(const RowSummary& summary) {
  const Rows row = summary.row();
  const RowProfile profile(row);
  const auto says_missing = [](std::string_view cell) { return !cell.empty() && is_missing(cell); };
  return profile.mismatches() == 0 &&
         (profile.matches != 0 || std::ranges::any_of(row.fields(), says_missing));
}

using RowIterator = std::vector<RowSummary>::const_iterator;

// Finds the first row that resembles those below it. Rows such as "Latitude,45.3" above a longer table count
// as titles.
RowIterator find_first_data_row(const Trial& trial) {
  const auto may_be_data = [&](const RowSummary& row) { return trial.has_values(row) && !is_header(row); };
  const auto is_data = [&](const RowSummary& row) {
    if (!may_be_data(row)) return false;
    const RowProfile profile(row.row());
    return profile.matches + profile.years > profile.labels + profile.others;
  };
  const auto end = trial.rows.end();
  const auto data = std::ranges::find_if(trial.rows, is_data);
  if (data == end) return std::ranges::find_if(trial.rows, may_be_data);  // a lone row resembles none
  const auto next_table = std::find_if(data, end, [](const RowSummary& row) {
    return row.numbers == 0 || (!row.starts_with_label && row.filled > 1);
  });
  const bool titles = next_table != end && !trial.has_header() && data->starts_with_label &&
                      next_table->after_break && next_table - data < end - next_table - 1 &&
                      is_header(*next_table);
  return titles ? std::min(std::find_if(next_table, end, is_data), end - 1) : data;
}

// Rows above the header are dropped, so it is safer to pick too early a row than too late a one. The header
// is the first of the fullest rows of text, unless a later one follows a break or a title. Returns `data` if
// there is none.
RowIterator find_header_row(const Trial& trial, RowIterator data) {
  u64 used_width = 0;
  for (auto row = data; row != trial.rows.end(); ++row)
    used_width = std::max<u64>(used_width, trial.has_values(*row) ? row->used_width : 0);
  const auto fullness = [&](const RowSummary& row) {
    return std::pair(std::min(row.filled, used_width), row.used_width <= trial.width);
  };
  auto best = data;
  for (auto row = trial.rows.begin(); row != data; ++row) {
    const bool covers_data = row->used_width >= data->numbers_end && row->width >= data->used_width;
    if (is_aligned(trial.separator) ? row->width != trial.width : !covers_data) continue;
    if (best != data) {
      const bool wins_ties = row->after_break || (row[-1].filled == 1 && row->filled > 1);
      if (wins_ties ? fullness(*row) < fullness(*best) : fullness(*row) <= fullness(*best)) continue;
    }
    if (row->numbers != 0 ? is_header(*row)
                          : row->comment || (row->filled != 0 && !is_data_without_numbers(*row)))
      best = row;
  }
  return best;
}

Layout layout_of(const Trial& trial) {
  const auto begin = trial.rows.begin();
  const auto data = find_first_data_row(trial);
  if (data == trial.rows.end()) {
    // Take the widest row, and leave it to the reader to report whatever is wrong below it.
    const auto widest = std::ranges::max_element(
        trial.rows, {}, [](const RowSummary& row) { return std::pair(!row.comment, row.width); });
    return {widest->row(), widest->starts_with_label || widest->width > 1, static_cast<u64>(widest - begin),
            widest->width};
  }
  const auto is_title = [&](const RowSummary& row) {
    if (row.comment || !row.starts_with_label) return row.comment;
    return row.width == trial.width ? row.numbers == 0 && !is_data_without_numbers(row)
                                    : row.numbers == 0 || data->after_break;
  };
  const auto header = find_header_row(trial, data);
  const auto first = header != data ? header : std::find_if_not(begin, data, is_title);
  Layout layout{first->row(), header != data, static_cast<u64>(first - begin), trial.width, data->line()};
  for (auto row = begin; layout.has_header && header - row > 2; ++row) {
    const auto fits = [&](const RowSummary& next) { return next.numbers != 0 && next.width == row->width; };
    if (row->numbers == 0 && (!row->comment || !row[1].starts_with_label) && fits(row[1]) && fits(row[2]))
      layout.ambiguity = row->shown() + " heads one table, and another follows; give a heading to --column";
  }
  return layout;
}

// Whether commas or blanks separate columns, as in `split`, or lie within numbers, as in `joined`.
bool prefers_split(const Trial& split, const Trial& joined, Hints hints, std::string& ambiguity) {
  if (split.value_rows == 0) return false;
  if (joined.value_rows == 0 || (joined.width == 1 && hints.column_number > 1)) return true;
  const bool commas = split.separator == ',';
  const RowSummary& row = split.rows[split.first];
  const RowSummary& other = joined.rows[joined.first];
  if (commas && split.has_header() && row.line() <= other.line() && 2 * split.value_rows >= joined.value_rows)
    return true;
  if (split.value_rows != joined.value_rows) return split.value_rows > joined.value_rows;
  if (row.line() != other.line() || (!commas && row.numbers == 1)) return false;
  if (split.has_header() || is_pandas_header(row.row())) return true;
  // One heading above "1 200" is weak evidence: it could be a title, and aligned columns are more common.
  if (hints.decimal_mark != 0 || (joined.has_header() && (commas || hints.column_number != 0))) return false;
  if (hints.column_number != 0 && other.numbers == 1) return true;
  ambiguity = fmt::format(
      "{} may be split at its {} or not; give the decimal mark with --decimal, or choose a column with "
      "--column 1 to {}",
      row.shown(), commas ? "commas" : "spaces", split.width);
  return true;
}

}  // namespace

Layout sniff_layout(const File& file, Hints hints) {
  const Trial tabs(file, '\t');
  const Trial semicolons(file, ';');
  const Trial commas(file, ',');
  const Trial spaces(file, blanks);
  const Trial wide(file, wide_blanks);
  const Trial lines(file, no_separator);
  if (lines.rows.empty()) return {first_of({file.text(), no_separator})};

  // In a tie, single spaces lie within cells, unless a column number was given: that counts as awk does.
  const auto score = [&](const Trial& trial) {
    return std::tuple(trial.value_rows, trial.has_header(),
                      trial.value_rows == 0 ? 0 : trial.rows[trial.first].numbers,
                      (trial.separator == blanks) == (hints.column_number != 0));
  };
  const Trial& aligned = score(wide) > score(spaces) ? wide : spaces;
  const u64 most_rows = std::max(
      {tabs.value_rows, semicolons.value_rows, commas.value_rows, aligned.value_rows, lines.value_rows});
  if (most_rows == 0) {
    return layout_of(*std::ranges::max({&lines, &tabs, &semicolons, &commas}, {}, [](const Trial* trial) {
      return trial->rows.empty() ? 0 : trial->rows[trial->rows.size() / 2].width;
    }));
  }

  // Commas and blanks come last, since they also occur within the cells of tables with another separator.
  std::string ambiguity;
  const auto is_plausible = [&](const Trial& trial) { return 2 * trial.value_rows >= most_rows; };
  const bool tabs_align = aligned.has_header() && aligned.value_rows > tabs.value_rows;
  const Trial& spaced = prefers_split(aligned, lines, hints, ambiguity) ? aligned : lines;
  const Trial& chosen = is_plausible(tabs) && !tabs_align                 ? tabs
                        : is_plausible(semicolons)                        ? semicolons
                        : prefers_split(commas, spaced, hints, ambiguity) ? commas
                                                                          : spaced;
  const bool unsure =
      (&chosen == &tabs || &chosen == &semicolons) && !chosen.has_header() && hints.decimal_mark != ',';
  for (const Trial* other : {&semicolons, &commas}) {
    if (unsure && other->has_header() && other->value_rows >= chosen.value_rows &&
        !other->rows[other->first].after_break) {
      ambiguity =
          other->rows[other->first - 1].shown() +
          " may be the header, or a title above rows with another separator; give one of its headings to "
          "--column, or remove the title";
    }
  }
  Layout layout = layout_of(chosen);
  if (!ambiguity.empty()) layout.ambiguity = ambiguity;
  return layout;
}

}  // namespace tally::datasets
