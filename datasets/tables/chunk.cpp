// Decides what each row below the header is.

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/table.hpp"

namespace tally::datasets {

namespace {

using enum ScanState::Kind;

// A year may be a heading.
bool is_value(std::string_view cell) { return is_number(cell) && !is_year(cell); }

// A quick test, which "..." and "(3 rows)" fail.
bool looks_like_number(std::string_view cell) {
  return starts_like_number(cell) && cell.back() != '.' && cell.back() != ')';
}

// The row that a printout has in place of those it leaves out. Longer runs of dots are ruled lines.
bool is_ellipsis(std::string_view row) {
  return (contains(row, "..") || contains(row, "…")) && !contains(row, "....") && !has_letter_or_digit(row);
}

}  // namespace

bool Chunk::next() {
  const std::size_t key = table_.key_;
  while (rows_.rest().data() < end_) {
    rows_.next();
    const Rows::Fields fields = rows_.fields();
    const bool usual_width = fields.size() == table_.usual_width_;
    // The fast path: most rows follow a row of data, and their key shows that they are no header.
    const bool plain =
        usual_width && !state_.after_break && looks_like_number(fields[key]) && rows_.text().front() != '#' &&
        (!table_.numeric_heading_ || fields[table_.first_heading_] != header_.fields[table_.first_heading_]);
    const ScanState::Kind kind = plain ? data : classify_row();
    state_.counts[kind].add(line());
    state_.after_break = kind != data;
    if (kind == notes && state_.ended && has_number(rows_)) state_.counts[other_data].add(line());
    if (kind != data) continue;
    if (!usual_width || fields.size() != header_.used_width || rows_.stray_quote()) check_row();
    return true;
  }
  return false;
}

ScanState::Kind Chunk::classify_row() {
  // A table of one column has no separators to show an empty cell, so writers put it in quotes.
  if (rows_.filled() == 0)
    return header_.used_width == 1 && !state_.ended && rows_.text().ends_with('"') ? data : empty;
  if (repeats_header(rows_)) {
    state_.ended = false;
    return repeated_header;
  }
  if (state_.ended) return notes;
  if (is_aligned(rows_.separator()) && is_ellipsis(rows_.text()))
    reject("{}, line {}: the dots stand for rows that were not printed; save the whole table", table_.name(),
           line());
  const std::string_view key = key_of(rows_);
  if (is_comment(rows_)) {
    state_.ended =
        header_.is_comment && state_.after_break && rows_.used_width() > 1 && starts_other_table(rows_, true);
    if (state_.ended || !header_.fits(rows_) || !(is_number(key) || is_gap_word(key))) return notes;
  }
  if (starts_with_hash(rows_)) {
    if (table_.hash_rows_are_comments_.value_or(false)) return notes;
    state_.counts[hash_data].add(line());
    return data;
  }
  const bool stands_out = state_.after_break || rows_.width() != table_.usual_width_;
  const bool suspect = !header_.fits(rows_) || is_label(key) || shares_heading(rows_) ||
                       (stands_out && (key.empty() || is_year(key)));
  if (!suspect || table_.has_known_name(rows_)) return data;
  state_.ended = starts_other_table(rows_, state_.after_break) || starts_footer();
  return state_.ended || (!header_.fits(rows_) && is_remark()) ? notes : data;
}

// A header of only values never counts as repeated, since a row of data may equal it.
bool Chunk::repeats_header(const Rows& row) const {
  const auto headings = std::span(header_.fields).first(header_.used_width);
  return (std::ranges::equal(row.used_fields(), headings, equal_ignoring_case) &&
          !std::ranges::all_of(headings, is_value)) ||
         std::ranges::count(header_.unit_rows, row.text()) != 0;
}

// Another table starts at a row of headings that the next row fits. Mistaking a row of data for one would
// lose all rows below it. So if it has this table's width, it also needs a break above it and none below, or
// a heading of this table, or two labels above numbers and none above text, unlike "Oslo,tbd,late".
bool Chunk::starts_other_table(const Rows& row, bool after_break) const {
  const Rows::Fields cells = row.used_fields();
  if (cells.empty() || std::ranges::any_of(cells, is_value) || table_.has_known_name(row)) return false;
  const bool same_width = cells.size() == header_.used_width;
  Rows below = row.ahead();
  while (below.next() && below.filled() == 0 && !same_width) continue;
  if (below.filled() == 0 || below.width() < cells.size() || below.used_width() > cells.size()) return false;
  const RowProfile profile(row, 4);  // only a few lines, since this runs for every row of a long footer
  if (profile.matches != 0 || profile.mismatches() == 0 || repeats_header(below)) return false;
  if (shares_heading(row)) return true;
  return profile.is_header() && (!same_width || after_break ||
                                 (profile.mismatches() > 1 && profile.above_text == 0 &&
                                  std::ranges::count(cells, key_of(row)) == 1));
}

// Whether it has this table's first heading, and a year for its key only after a break, or if this table has
// one too.
bool Chunk::shares_heading(const Rows& row) const {
  const std::string_view first = row.field_or_empty(table_.first_heading_);
  return is_label(first) && equal_ignoring_case(first, header_.fields[table_.first_heading_]) &&
         (state_.after_break || !is_year(key_of(row)) || is_year(header_.fields[table_.key_]));
}

// A spreadsheet pads a footer to the table's width, so only its position tells it from data: it follows a
// break, and no data follows it before the next header.
bool Chunk::starts_footer() {
  const std::string_view first = rows_.first_filled();
  if (!state_.after_break || line() < data_line_ || is_number(first) || is_date(first) || has_value(rows_))
    return false;
  const bool heads_text = rows_.filled() > 1 && has_only_labels(rows_);  // a table that may list known names
  for (Rows below = rows_.ahead(); below.next() && !repeats_header(below);) {
    // Otherwise every chunk of a long footer would search to the end of the file.
    if (speculative_ && below.rest().data() > end_) reject("the chunk must be read in order");
    if (starts_other_table(below, true)) break;
    if (has_value(below) || (!heads_text && table_.has_known_name(below))) {
      data_line_ = below.line();
      return false;
    }
  }
  return true;
}

// Whether a row of the wrong width is a remark or a section's title, and not a row of data that is cut off.
bool Chunk::is_remark() const {
  if (!has_letter_or_digit(rows_.text())) return true;
  if (is_number(key_of(rows_)) || rows_.width() > header_.used_width) return false;
  if (rows_.separator() == wide_blanks) {  // a long cell may leave only one space before the next
    const Rows words = first_of({rows_.text(), blanks});
    if (words.width() >= header_.used_width && has_number(words)) return false;
  }
  const bool has_names = !header_.wanted.front().numeric;
  const bool lacks_value = has_names && table_.key_ < rows_.width() && is_missing(key_of(rows_));
  const bool is_prose = rows_.first_filled().find_first_of(": ") != std::string_view::npos &&
                        has_letter(rows_.first_filled()) && (has_names || !has_number(rows_));
  return table_.knows_names() || lacks_value || is_prose;
}

// An unquoted separator in a cell shifts the cells after it, and may show only as one more empty field.
// So rows may end in empty fields that the header lacks, but only if all rows with a number do.
void Chunk::check_row() const {
  const std::size_t width = rows_.width();
  const auto refuse_row = [&](std::string_view why) {
    reject("{}, line {}: {} has {}", table_.name(), line(), excerpt(rows_.text()), why);
  };
  const auto refuse_width = [&](std::string_view other, std::size_t other_width) {
    refuse_row(fmt::format(
        "{}, and {} has {}; {}", counted(width, "field"), other, other_width,
        width > other_width
            ? "a cell that holds the separator needs quotes, and every column a heading, row names too"
        : is_aligned(rows_.separator()) ? "put two spaces between columns, and NA in a cell that is empty"
                                        : "complete the row, or remove it"));
  };
  const char* const header = header_.line == 0 ? "the table" : "the header";
  if (rows_.stray_quote()) refuse_row("a quote that opens a cell and does not close it");
  if (width < header_.used_width) refuse_width(header, header_.used_width);
  if (rows_.used_width() > header_.fields.size()) refuse_width(header, header_.fields.size());
  if (std::ranges::any_of(rows_.fields().subspan(header_.used_width), is_number))
    refuse_row("a number past the last header; name its column, or quote the cell that holds the separator");
  const auto padded = [&](std::size_t count) { return std::max(count, header_.fields.size()); };
  if (padded(width) != padded(table_.usual_width_) && !is_missing(key_of(rows_)))
    refuse_width("the first row", table_.usual_width_);
}

}  // namespace tally::datasets
