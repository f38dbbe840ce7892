#include "datasets/tables/layout.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "datasets/tables/table_text.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

// Whether another separator is at work in the row: one after which a quote opens, or between blanks a comma
// that is in no number.
bool is_miscut(const Rows& row) {
  return row.stray_quote() || std::ranges::any_of(row.fields(), [&](std::string_view field) {
           if (row.separator() == blanks && field.find(',') != std::string_view::npos && !is_number(field))
             return true;
           const std::size_t quote = field.rfind('"');
           return (is_aligned(row.separator()) && field.ends_with(',')) ||
                  (std::ranges::count(field, '"') % 2 == 1 && quote != 0 &&
                   (field[quote - 1] == ',' || field[quote - 1] == ';'));
         });
}

// One of the first rows that are not empty.
struct Glance {
  Rows from;  // its next row is the one
  u64 line;
  std::size_t width;
  std::size_t named;
  u64 filled;
  bool set_apart;  // from the row above, by an empty one or by that one being a comment
  bool comment;
  bool starts_with_words;
  u64 numbers = 0;
  std::size_t valued = 0;  // the fields up to the last of those

  Rows row() const {
    Rows rows = from.ahead();
    rows.next();
    return rows;
  }
  std::string shown() const { return fmt::format("line {}: {}", line, excerpt(row().text())); }
};

// The first rows as one separator splits them.
struct Trial {
  char separator;
  std::vector<Glance> rows = {};
  std::size_t width = 1;
  u64 value_rows = 0;     // that have that width and a number
  std::size_t first = 0;  // of those

  Trial(const File& file, char by) : separator(by) {
    std::map<std::size_t, u64> rows_of_width;
    Rows row(file.text(), separator);
    bool set_apart = false;
    u64 bytes = 0;  // a few very long rows tell as much as many
    for (Rows from = row.ahead(); rows.size() <= most_title_rows + 100 && bytes < longest_line && row.next();
         from = row.ahead()) {
      const Rows::Fields fields = row.fields();
      const bool quoted_gap = separator == no_separator && row.text().ends_with('"');
      if (row.filled() == 0 && !quoted_gap) {
        set_apart = true;
        continue;
      }
      Glance glance{from.ahead(), row.line(), fields.size(),   row.named(),
                    row.filled(), set_apart,  is_comment(row), is_words(fields[0])};
      for (std::size_t i = 0; i < fields.size() && !glance.comment; ++i) {
        if (is_gap(fields[i]) || !is_number(fields[i])) continue;
        ++glance.numbers;
        glance.valued = i + 1;
      }
      if (glance.numbers != 0 && (glance.width > 1 || separator == no_separator) && !is_miscut(row))
        ++rows_of_width[glance.width];
      set_apart = glance.comment || row.filled() == 0;
      bytes += row.text().size();
      rows.push_back(std::move(glance));
    }
    if (rows_of_width.empty()) return;
    std::tie(width, value_rows) = *std::ranges::max_element(
        rows_of_width, {}, [](auto& pair) { return std::pair(pair.second, pair.first); });
    while (!has_values(rows[first])) ++first;
  }

  bool has_values(const Glance& row) const { return row.numbers != 0 && row.width == width; }

  // By the row above its numbers. A title has the width of one column too, but is set apart or a sentence.
  bool is_headed() const {
    if (first == 0 || rows[first - 1].width != width) return false;
    if (width > 1) return true;
    if (rows[first - 1].comment) return words_of(rows[first - 1].row().text()).size() == 1;
    return !rows[first].set_apart || rows[std::min(first + 1, rows.size() - 1)].set_apart;
  }
};

// A data frame with no names heads its row numbers with nothing, and its columns with 0, 1, 2 and so on.
bool numbers_its_columns(const Rows& row) {
  const Rows::Fields fields = row.fields();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != (i == 0 ? "" : std::to_string(i - 1))) return false;
  }
  Rows below = row.ahead();
  return fields.size() > 1 && below.next() && below.fields()[0] == "0";
}

bool heads(const Glance& glance) {
  const Rows row = glance.row();
  return Contrast(row).heads() || numbers_its_columns(row);
}

// Such as "Oslo,NA" or "2024-01-01,": a row of data, though it has no number.
bool has_only_gaps(const Glance& glance) {
  const Rows row = glance.row();
  const Contrast contrast(row);
  const auto is_written_gap = [](std::string_view cell) { return !cell.empty() && is_gap(cell); };
  return contrast.unlike() == 0 && (contrast.alike != 0 || std::ranges::any_of(row.fields(), is_written_gap));
}

using GlanceAt = std::vector<Glance>::const_iterator;

// The first that is like those below it. Rows such as "Latitude,45.3" above a longer table are titles.
GlanceAt find_data(const Trial& trial) {
  const auto is_data = [&](const Glance& row) {
    if (!trial.has_values(row)) return false;
    const Contrast contrast(row.row());
    return contrast.alike + contrast.years > contrast.words + contrast.others && !heads(row);
  };
  const auto end = trial.rows.end();
  auto data = std::find_if(trial.rows.begin(), end, is_data);
  if (data == end) {  // a lone row of data has none below it
    return std::find_if(trial.rows.begin(), end,
                        [&](const Glance& row) { return trial.has_values(row) && !heads(row); });
  }
  const auto later = std::find_if(data, end, [](const Glance& row) {
    return row.numbers == 0 || (!row.starts_with_words && row.filled > 1);
  });
  const bool titles = later != end && !trial.is_headed() && data->starts_with_words && later->set_apart &&
                      later - data < end - later - 1 && heads(*later);
  return titles ? std::min(std::find_if(later, end, is_data), end - 1) : data;
}

// All below the header is data, so a row that is not clearly a title must not come above it. Hence the
// header is the first of the fullest rows of text, unless an empty row or a title lies before another.
GlanceAt find_heading_row(const Trial& trial, GlanceAt data) {
  u64 used = 0;  // the width without the padding
  for (auto row = data; row != trial.rows.end(); ++row)
    used = std::max<u64>(used, trial.has_values(*row) ? row->named : 0);
  const auto fullness = [&](const Glance& row) {
    return std::pair(std::min(row.filled, used), row.named <= trial.width);
  };
  auto best = data;
  for (auto row = trial.rows.begin(); row != data; ++row) {
    if (is_aligned(trial.separator) ? row->width != trial.width
                                    : row->named < data->valued || row->width < data->named)
      continue;
    const bool starts_anew = row->set_apart || (best != data && row[-1].filled == 1 && row->filled > 1);
    if (best != data && (starts_anew ? fullness(*row) < fullness(*best) : fullness(*row) <= fullness(*best)))
      continue;
    if (row->numbers != 0 ? heads(*row) : row->comment || (row->filled != 0 && !has_only_gaps(*row)))
      best = row;
  }
  return best;
}

Layout lay_out(const Trial& trial) {
  const auto starting_at = [&](GlanceAt row, bool headed, std::size_t width) {
    return Layout{row->from.ahead(), headed, static_cast<u64>(row - trial.rows.begin()), width};
  };
  const auto data = find_data(trial);
  if (data == trial.rows.end()) {
    // The next row's fault, or that there is none, says more than any guess could.
    const auto widest = std::ranges::max_element(
        trial.rows, {}, [](const Glance& row) { return std::pair(!row.comment, row.width); });
    return starting_at(widest, widest->starts_with_words || widest->width > 1, widest->width);
  }
  const auto is_title = [&](const Glance& row) {
    if (row.comment || !row.starts_with_words) return row.comment;
    return row.width == trial.width ? row.numbers == 0 && !has_only_gaps(row)
                                    : row.numbers == 0 || data->set_apart;
  };
  const auto header = find_heading_row(trial, data);
  Layout layout = header != data
                      ? starting_at(header, true, trial.width)
                      : starting_at(std::find_if_not(trial.rows.begin(), data, is_title), false, trial.width);
  layout.data_line = data->line;
  for (auto row = trial.rows.begin(); header != data && row + 2 < header; ++row) {
    const auto continues = [&](const Glance& next) { return next.numbers != 0 && next.width == row->width; };
    if (row->numbers == 0 && (!row->comment || !row[1].starts_with_words) && continues(row[1]) &&
        continues(row[2]))
      layout.doubt = row->shown() + " heads one table, and another follows; give a heading to --column";
  }
  return layout;
}

// Whether commas or blanks part columns, and do not lie within numbers as they do in `joined`.
bool splits(const Trial& split, const Trial& joined, Hints hints, std::string& doubt) {
  if (split.value_rows == 0) return false;
  if (joined.value_rows == 0 || (joined.width == 1 && hints.position > 1)) return true;
  const bool commas = split.separator == ',';
  const Glance& row = split.rows[split.first];
  const Glance& other = joined.rows[joined.first];
  if (commas && split.is_headed() && row.line <= other.line && 2 * split.value_rows >= joined.value_rows)
    return true;
  if (split.value_rows != joined.value_rows) return split.value_rows > joined.value_rows;
  if (row.line != other.line || (!commas && row.numbers == 1)) return false;
  if (split.is_headed()) return true;
  // A title can pass for the heading, and columns that blanks split are more common than such numbers.
  if (hints.decimal_mark != 0 || (joined.is_headed() && (commas || hints.position != 0))) return false;
  if (hints.position != 0 && other.numbers == 1) return true;
  doubt = fmt::format(
      "{} may be split at its {} or not; give the decimal mark with --decimal, or choose a column with "
      "--column 1 to {}",
      row.shown(), commas ? "commas" : "spaces", split.width);
  return true;
}

}  // namespace

Layout find_layout(const File& file, Hints hints) {
  const Trial tabs(file, '\t');
  const Trial semicolons(file, ';');
  const Trial commas(file, ',');
  const Trial spaces(file, blanks);
  const Trial wide(file, wide_blanks);
  const Trial whole(file, no_separator);
  const std::initializer_list<const Trial*> delimited = {&whole, &tabs, &semicolons, &commas};
  // Single spaces that part no more numbers lie within cells, but a column's number counts them, as in awk.
  const auto merit = [&](const Trial& trial) {
    return std::tuple(trial.value_rows, trial.is_headed(),
                      trial.value_rows == 0 ? 0 : trial.rows[trial.first].numbers,
                      (trial.separator == blanks) == (hints.position != 0));
  };
  const Trial& aligned = merit(wide) > merit(spaces) ? wide : spaces;
  const u64 most = std::max(
      {tabs.value_rows, semicolons.value_rows, commas.value_rows, aligned.value_rows, whole.value_rows});
  if (whole.rows.empty()) return {Rows(file.text(), no_separator)};
  if (most == 0) {
    return lay_out(*std::ranges::max(delimited, {}, [](const Trial* trial) {
      return trial->rows.empty() ? 0 : trial->rows[trial->rows.size() / 2].width;
    }));
  }

  // Commas and blanks come last, since they also split the cells of a table that has another separator.
  std::string doubt;
  const auto serves = [&](const Trial& trial) { return 2 * trial.value_rows >= most; };
  const bool tabs_align = aligned.is_headed() && aligned.value_rows > tabs.value_rows;
  const Trial& spaced = splits(aligned, whole, hints, doubt) ? aligned : whole;
  const Trial& found = serves(tabs) && !tabs_align            ? tabs
                       : serves(semicolons)                   ? semicolons
                       : splits(commas, spaced, hints, doubt) ? commas
                                                              : spaced;
  const bool in_doubt =
      (&found == &tabs || &found == &semicolons) && !found.is_headed() && hints.decimal_mark != ',';
  for (const Trial* other : {&semicolons, &commas}) {
    if (!in_doubt || !other->is_headed() || other->value_rows < found.value_rows ||
        other->rows[other->first].set_apart)
      continue;
    doubt = other->rows[other->first - 1].shown() +
            " may be the header, or a title above rows with another separator; give one of its headings to "
            "--column, or remove the title";
  }
  Layout layout = lay_out(found);
  if (!doubt.empty()) layout.doubt = doubt;
  return layout;
}

}  // namespace tally::datasets
