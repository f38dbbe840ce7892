#include "datasets/tables/sniffer.hpp"

#include <map>

namespace tally::datasets {
namespace {

bool has_value(const Rows& row) {
  const auto is_value = [](std::string_view cell) { return !is_missing(cell) && is_number(cell); };
  return !is_comment(row) && std::ranges::any_of(row.fields(), is_value);
}

// Whether the row shows signs of another separator, or of none: a quote that opens within a field, a comma
// between aligned columns, or a blank in "5 €".
bool is_split_wrongly(const Rows& row) {
  const bool aligned = is_aligned(row.separator());
  const auto shows_it = [&](std::string_view field) {
    const bool has_comma = row.separator() == blanks && contains(field, ",") && !is_number(field);
    return has_comma || (aligned && field.ends_with(',')) || contains(field, ",\"") || contains(field, ";\"");
  };
  return row.stray_quote() || std::ranges::any_of(row.fields(), shows_it) ||
         (row.width() == 1 && row.separator() != no_separator) ||
         (aligned && is_number(trim(row.text())) && std::ranges::count_if(row.fields(), is_number) == 1);
}

std::string shown(const Rows& row) { return fmt::format("line {}: {}", row.line(), excerpt(row.text())); }

// The first rows of a file that are not empty, split at one separator.
struct Trial {
  char separator;
  std::vector<Rows> rows = {};
  std::size_t width = 1;  // the most common one among rows with a number
  u64 value_rows = 0;     // how many have that width and a number
  std::size_t first = 0;  // the index of the first of those

  Trial(const File& file, char split_at) : separator(split_at) {
    std::map<std::size_t, u64> rows_of_width;
    u64 bytes = 0;  // bounds the work on very long rows
    for (Rows row(file.text(), separator);
         rows.size() <= max_title_rows + 100 && bytes < max_line_bytes / 4 && row.next();) {
      const bool quoted_empty_cell = separator == no_separator && row.text().ends_with('"');
      if (row.filled() == 0 && !quoted_empty_cell) continue;
      if (has_value(row) && !is_split_wrongly(row)) ++rows_of_width[row.width()];
      bytes += row.text().size();
      rows.push_back(first_of(row.again()));
    }
    for (const auto& [each_width, count] : rows_of_width) {  // a tie goes to the wider
      if (count >= value_rows) std::tie(width, value_rows) = std::pair(each_width, count);
    }
    while (value_rows != 0 && !fits(rows[first])) ++first;
  }

  bool fits(const Rows& row) const { return row.width() == width && has_value(row); }
  bool follows_gap(std::size_t i) const {
    return i != 0 && i < rows.size() && rows[i].line() > rows[i - 1].next_line();
  }

  // Judges by the row above the first number. With one column a title has the right width too, but an empty
  // row follows it, or it is a comment of several words.
  bool has_header() const {
    if (first == 0 || rows[first - 1].width() != width) return false;
    if (width > 1) return true;
    if (is_comment(rows[first - 1])) return words_of(rows[first - 1].text()).size() == 1;
    return !follows_gap(first) || follows_gap(first + 1);
  }
};

// pandas writes no heading above its index, and numbers the columns that have no names.
bool is_pandas_header(const Rows& row) {
  return row.fields()[0].empty() && counts_from(0, row.fields().subspan(1));
}

// Whether it may be a title or a header, unlike "Oslo,NA" or "2024-01-01,".
bool is_words(const Rows& row) {
  const RowProfile profile(row);
  if (has_value(row)) return profile.is_header() || is_pandas_header(row);
  const auto says_missing = [](std::string_view cell) { return !cell.empty() && is_missing(cell); };
  return is_comment(row) || profile.mismatches() != 0 ||
         (row.filled() != 0 && profile.matches == 0 && std::ranges::none_of(row.fields(), says_missing));
}

// Rows above the header are dropped, so it is safer to pick too early a row than too late a one. The header
// is the fullest row of words above the data: of equal ones the first, unless something stands between them.
std::size_t find_header_row(const Trial& trial, std::size_t data) {
  const Rows::Fields cells = trial.rows[data].fields();
  const std::size_t numbers_end = cells.rend() - std::find_if(cells.rbegin(), cells.rend(), is_number);
  u64 used_width = 0;
  for (const Rows& row : trial.rows)
    used_width = std::max<u64>(used_width, trial.fits(row) ? row.used_width() : 0);
  const auto fullness = [&](std::size_t i) { return std::min(trial.rows[i].filled(), used_width); };
  std::size_t header = data;
  bool parted = false;
  for (std::size_t i = 0; i < data; ++i) {
    const Rows& row = trial.rows[i];
    const bool covers = has_width(row, trial.rows[data].used_width()) && row.used_width() >= numbers_end;
    const bool may_head = covers && is_words(row);
    parted |= trial.follows_gap(i) || !covers || (i != 0 && is_comment(trial.rows[i - 1]));
    if (may_head && (header == data || fullness(i) + (parted ? 1 : 0) > fullness(header)))
      std::tie(header, parted) = std::pair(i, false);
  }
  return header;
}

// One row such as "Latitude,45.3", set apart from the header of a longer table, is a title.
bool is_setting(const Trial& trial, std::size_t i) {
  const std::vector<Rows>& rows = trial.rows;
  return i + 3 < rows.size() && is_label(rows[i].fields()[0]) && trial.follows_gap(i + 1) &&
         RowProfile(rows[i + 1]).is_header() && trial.fits(rows[i + 3]) &&
         (i == 0 || rows[i - 1].text() != rows[i + 1].text());
}

Layout layout_of(const Trial& trial, const File& file) {
  const std::vector<Rows>& rows = trial.rows;
  const auto may_be_data = [&](const Rows& row) { return trial.fits(row) && !is_words(row); };
  auto data = std::ranges::find_if(rows, [&](const Rows& row) {
    const RowProfile profile(row);
    return may_be_data(row) && !is_setting(trial, &row - rows.data()) &&
           profile.matches + profile.years > profile.labels + profile.others;
  });
  if (data == rows.end()) data = std::ranges::find_if(rows, may_be_data);  // a lone row resembles none
  if (data == rows.end()) {
    // Take the widest row, and leave it to the reader to report whatever is wrong below it.
    const auto top = std::ranges::max_element(
        rows, {}, [](const Rows& row) { return std::pair(!is_comment(row), row.width()); });
    return {first_of(top->again()), is_label(top->fields()[0]) || top->width() > 1,
            static_cast<u64>(top - rows.begin()), top->width()};
  }
  if (data != rows.begin() && omits_row_names(data[-1], file))
    return {first_of(data[-1].again()), true, static_cast<u64>(data - rows.begin() - 1), trial.width};
  auto top = rows.begin() + static_cast<i64>(find_header_row(trial, data - rows.begin()));
  const bool has_header = top != data;
  for (auto row = rows.begin(); has_header && top - row > 2; ++row) {
    const auto fits = [&](const Rows& next) { return has_value(next) && next.width() == row->width(); };
    if (!has_value(*row) && (!is_comment(*row) || !is_label(row[1].fields()[0])) && fits(row[1]) &&
        fits(row[2]))
      reject("{}, {} heads one table, and another follows; give a heading to --column", file.name,
             shown(*row));
  }
  const auto is_title = [&](const Rows& row) {
    if (is_comment(row) || !is_label(row.fields()[0])) return is_comment(row);
    return row.width() == trial.width ? is_words(row)
                                      : !has_value(row) || trial.follows_gap(data - rows.begin());
  };
  if (!has_header) top = std::find_if_not(rows.begin(), data, is_title);
  return {first_of(top->again()), has_header, static_cast<u64>(top - rows.begin()), trial.width};
}

// Whether `later` reads the file better than `earlier`, whose separator is the less likely to lie in a cell.
bool reads_better(const Trial& later, const Trial& earlier, Hints hints, const File& file) {
  const bool more_rows = later.value_rows > earlier.value_rows;
  const Rows& row = earlier.rows[earlier.first];
  if (later.value_rows < earlier.value_rows || is_pandas_header(row)) return false;
  if (earlier.has_header())
    return more_rows && later.has_header() && earlier.separator != ',' && earlier.separator != ';';
  if (earlier.separator == '\t' || earlier.separator == ';') {
    if (!later.has_header() || later.width == 1 || is_aligned(later.separator) ||
        later.follows_gap(later.first) || hints.decimal_mark == ',')
      return false;
    reject(
        "{}, {} may be the header, or a title above rows with another separator; give one of its headings to "
        "--column, or remove the title",
        file.name, shown(later.rows[later.first - 1]));
  }
  // Commas and blanks may lie within numbers.
  const bool commas = earlier.separator == ',';
  if (later.width == 1 && hints.column_number > 1) return false;
  // One heading above "1 200" is weak evidence: it could be a title, and aligned columns are more common.
  if (more_rows || hints.decimal_mark != 0 || (later.has_header() && (commas || hints.column_number != 0)))
    return true;
  if (hints.column_number != 0 && later.width == 1) return false;
  reject(
      "{}, {} may be split at its {} or not; give the decimal mark with --decimal, or choose a column with "
      "--column 1 to {}",
      file.name, shown(row), commas ? "commas" : "spaces", earlier.width);
}

}  // namespace

Layout sniff_layout(const File& file, Hints hints) {
  const auto score = [](const Trial& trial) { return std::pair(trial.value_rows, trial.has_header()); };
  std::vector<Trial> trials;
  for (const char separator : {'\t', ';', ',', blanks, wide_blanks, no_separator})
    trials.emplace_back(file, separator);
  trials.erase(trials.end() - (score(trials[4]) > score(trials[3]) ? 3 : 2));
  if (trials.back().rows.empty()) return {first_of({file.text(), no_separator})};

  const u64 most_rows = std::ranges::max_element(trials, {}, &Trial::value_rows)->value_rows;
  const Trial* chosen = nullptr;
  for (const Trial& trial : trials) {
    // With no numbers at all, only the message is at stake, and any separator that splits a row will do.
    const bool plausible = most_rows != 0 ? 2 * trial.value_rows >= most_rows
                                          : !is_aligned(trial.separator) && !trial.rows.empty() &&
                                                trial.rows[trial.rows.size() / 2].width() > 1;
    if (plausible && (chosen == nullptr || (most_rows != 0 && reads_better(trial, *chosen, hints, file))))
      chosen = &trial;
  }
  return layout_of(chosen == nullptr ? trials.back() : *chosen, file);
}

}  // namespace tally::datasets
