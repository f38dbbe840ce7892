#include "datasets/tables/chunk.hpp"

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/row_kinds.hpp"
#include "datasets/tables/summary_label.hpp"
#include "datasets/tables/table.hpp"

namespace tally::datasets {

void ScanState::append(const ScanState& later) {
  data_rows += later.data_rows;
  empty_rows += later.empty_rows;
  repeated_header_rows += later.repeated_header_rows;
  ignored_rows += later.ignored_rows;
  other_table_rows += later.other_table_rows;
  if (first_ignored_line == 0) first_ignored_line = later.first_ignored_line;
  after_break = later.after_break;
  in_other_table = later.in_other_table;
}

Chunk::Chunk(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const ScanState* before)
    : table_(table),
      header_(table.header()),
      key_(table.key()),
      index_(index),
      lines_(lines),
      begin_(rows.rest().data()),
      end_(end),
      rows_(std::move(rows)),
      speculative_(before == nullptr),
      state_(speculative_ ? ScanState{} : *before) {}

bool Chunk::next() {
  while (rows_.rest().data() < end_ && !abandoned_) {
    rows_.next();
    const Rows::Fields fields = rows_.fields();
    const bool usual_width = fields.size() == table_.usual_width();
    // The fast path: most rows follow a row of data, and their key starts with a digit, a sign or $.
    const bool plain = usual_width && !state_.after_break && !fields[key_].empty() &&
                       static_cast<u8>(fields[key_].front() - '$') <= '9' - '$' &&
                       rows_.text().front() != '#' && fields[key_] != header_.fields[key_];
    if (!plain && !classify_row()) {
      state_.after_break = true;
      continue;
    }
    if (!usual_width || fields.size() != header_.used_width || rows_.stray_quote() ||
        rows_.text().size() > max_cell_bytes) {
      check_row();
    }
    state_.after_break = false;
    ++state_.data_rows;
    return true;
  }
  return false;
}

// Returns true for a row of data. Any other row is counted.
bool Chunk::classify_row() {
  if (rows_.filled() == 0) {
    // A table of one column has no separators to show an empty cell, so writers put it in quotes.
    if (header_.used_width == 1 && !state_.in_other_table && rows_.text().ends_with('"')) return true;
    ++state_.empty_rows;
    return false;
  }
  if (repeats_header(rows_)) {
    ++state_.repeated_header_rows;
    state_.in_other_table = false;
    return false;
  }
  if (state_.in_other_table) return ignore_row();
  if (is_comment(rows_)) {
    state_.in_other_table =
        header_.is_comment && state_.after_break && rows_.used_width() > 1 && starts_other_table(rows_, true);
    return ignore_row();
  }
  if (table_.is_commented_out(rows_)) return ignore_row();
  const std::string_view key = key_of(rows_);
  const bool stands_out = state_.after_break || rows_.width() != table_.usual_width();
  const bool suspect =
      has_wrong_width(rows_) || is_label(key) || (stands_out && (key.empty() || is_year(key)));
  if (!suspect || table_.has_known_name(rows_)) return true;
  state_.in_other_table = starts_other_table(rows_, state_.after_break);
  if (state_.in_other_table) return ignore_row();
  if (is_footer()) {
    state_.in_other_table = rows_.filled() > 1 && has_only_labels(rows_);
    return ignore_row();
  }
  return has_wrong_width(rows_) && is_note() ? ignore_row() : true;
}

// Returns false, as classify_row() does for such a row.
bool Chunk::ignore_row() {
  if (state_.ignored_rows++ == 0) state_.first_ignored_line = line();
  if (state_.in_other_table && has_number(rows_)) ++state_.other_table_rows;
  return false;
}

// A header of only numbers never counts as repeated, since a row of data may equal it.
bool Chunk::repeats_header(const Rows& row) const {
  const auto headings = std::span(header_.fields).first(header_.used_width);
  return (std::ranges::equal(row.used_fields(), headings, equal_ignoring_case) &&
          !std::ranges::all_of(headings, is_number)) ||
         std::ranges::count(header_.unit_rows, row.text()) != 0;
}

// Another table starts at a row of headings that the next row fits. Mistaking a row of data for one would
// lose all rows below it. So if it has this table's width, it also needs a break above it and none below, or
// distinct labels above two columns of numbers. A row such as "Oslo,tbd,none" has those too, so beside a
// column of text it must also share a heading with this table.
bool Chunk::starts_other_table(const Rows& row, bool after_break) const {
  const Rows::Fields cells = row.used_fields();
  const auto is_value = [](std::string_view cell) { return is_number(cell) && !is_year(cell); };
  if (cells.empty() || std::ranges::any_of(cells, is_value) || table_.has_known_name(row)) return false;
  if (row.separator() == no_separator) {
    for (const char separator : {',', ';', '\t'}) {
      const Rows split = first_of({row.again().rest(), separator, row.line()});
      if (split.used_width() > 1 && starts_other_table(split, after_break)) return true;
    }
  }
  const bool same_width = cells.size() == header_.used_width;
  Rows below = row.ahead();
  while (below.next() && below.filled() == 0 && !same_width) continue;
  if (below.filled() == 0 || below.width() < cells.size() || below.used_width() > cells.size()) return false;
  const RowProfile profile(row, 4);  // only a few lines, since this runs for every row of a long footer
  if (!profile.is_header() || profile.matches != 0 || repeats_header(below)) return false;
  if (!same_width || after_break) return true;
  const bool shares_heading =
      std::ranges::find_first_of(cells, header_.fields, equal_ignoring_case) != cells.end();
  return profile.mismatches() > 1 && std::ranges::count(cells, key_of(row)) == 1 &&
         (profile.above_text == 0 || shares_heading);
}

// A spreadsheet pads a footer to the table's width, so only its position tells it from data: it follows a
// break, and no data follows it before the next header.
bool Chunk::is_footer() {
  const auto has_value = [&](const Rows& row) { return !has_wrong_width(row) && is_number(key_of(row)); };
  const std::string_view first = rows_.first_filled();
  if (!state_.after_break || is_number(first) || is_date(first) || has_value(rows_)) return false;
  if (line() < state_.searched_until) return !state_.data_below;
  Rows below = rows_.ahead();
  state_.data_below = false;
  while (!state_.data_below && below.next() && !repeats_header(below) && !starts_other_table(below, true)) {
    // Otherwise every chunk of a long footer would search to the end of the file.
    abandoned_ = speculative_ && below.rest().data() > end_;
    if (abandoned_) break;
    state_.data_below = has_value(below) && !is_comment(below);
  }
  state_.searched_until = below.line();
  return !state_.data_below;
}

// Whether a row of the wrong width is a remark or a section's title, and not a truncated row of data.
bool Chunk::is_note() const {
  const std::string_view first = rows_.first_filled();
  const std::optional<SummaryLabel> label = summary_label_of({&first, 1});
  if ((label && label->claim == SummaryLabel::firm) || !has_letter_or_digit(rows_.text())) return true;
  if (is_number(key_of(rows_)) || rows_.width() > header_.used_width) return false;
  const bool has_names = header_.wanted.size() > 1;
  if (!has_names && has_number(rows_)) return false;
  const bool lacks_value = has_names && key_ < rows_.width() && is_missing(key_of(rows_));
  return table_.knows_names() || lacks_value ||
         (contains(first, " ") && is_label(first.substr(first.find(' ')))) ||
         (is_label(first) && first.find_first_of(": ") != std::string_view::npos);
}

// An unquoted separator in a cell shifts the cells after it, and may show only as one more empty field.
// So rows may end in empty fields that the header lacks, but only if all rows with a number do.
void Chunk::check_row() const {
  const std::size_t width = rows_.width();
  const auto refuse_row = [&](std::string_view why) {
    reject("{}, line {}: {} has {}", table_.name(), line(), excerpt(rows_.text()), why);
  };
  const auto refuse_width = [&](std::string_view other, std::size_t other_width) {
    refuse_row(fmt::format("{}, and {} has {}; {}", counted(width, "field"), other, other_width,
                           width > other_width             ? "a cell that holds the separator needs quotes"
                           : is_aligned(rows_.separator()) ? "write NA in a cell that is empty"
                                                           : "complete the row, or remove it"));
  };
  const char* const header = header_.line == 0 ? "the table" : "the header";
  if (rows_.stray_quote()) refuse_row("a quote that opens a cell and does not close it");
  if (rows_.text().size() > max_cell_bytes) check_cell_lengths(rows_, table_.name());
  if (width < header_.used_width) refuse_width(header, header_.used_width);
  if (rows_.used_width() > header_.fields.size()) refuse_width(header, header_.fields.size());
  if (std::ranges::any_of(rows_.fields().subspan(header_.used_width), is_number))
    refuse_row("a number past the last header; name its column, or quote the cell that holds the separator");
  const auto padded = [&](std::size_t count) { return std::max(count, header_.fields.size()); };
  if (padded(width) != padded(table_.usual_width()) && !is_missing(key_of(rows_)))
    refuse_width("the first row", table_.usual_width());
}

void Chunk::refuse(std::size_t column, const std::string& why) const {
  reject("{}: {}", table_.where(line(), column), why);
}

}  // namespace tally::datasets
