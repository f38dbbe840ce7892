#include "datasets/tables/stretch.hpp"

#include <fmt/format.h>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "datasets/tables/table.hpp"
#include "datasets/tables/totals.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

std::string_view first_filled(const Rows& row) {
  return *std::ranges::find_if_not(row.fields(), &std::string_view::empty);
}

}  // namespace

void Progress::add(const Progress& later) {
  data_rows += later.data_rows;
  empty_rows += later.empty_rows;
  repeated_rows += later.repeated_rows;
  other_rows += later.other_rows;
  other_numbers += later.other_numbers;
  if (other_line == 0) other_line = later.other_line;
  set_apart = later.set_apart;
  elsewhere = later.elsewhere;
}

Stretch::Stretch(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const Progress* before)
    : table_(table),
      header_(table.header()),
      key_(table.key()),
      index_(index),
      lines_(lines),
      begin_(rows.rest().data()),
      end_(end),
      rows_(std::move(rows)),
      in_turn_(before != nullptr),
      progress_(in_turn_ ? *before : Progress{}) {}

bool Stretch::next() {
  while (rows_.rest().data() < end_ && !gave_up_) {
    rows_.next();
    const Rows::Fields fields = rows_.fields();
    const bool as_usual = fields.size() == table_.usual_fields();
    // Most rows follow another, and have what starts like a number in its place.
    const bool plain = as_usual && !progress_.set_apart && !fields[key_].empty() &&
                       static_cast<u8>(fields[key_].front() - '$') <= '9' - '$' &&
                       rows_.text().front() != '#' && fields[key_] != header_.fields[key_];
    if (!plain && !is_data()) {
      progress_.set_apart = true;
      continue;
    }
    if (!as_usual || fields.size() != header_.named_fields || rows_.stray_quote() ||
        rows_.text().size() > longest_cell) {
      check_row();
    }
    progress_.set_apart = false;
    ++progress_.data_rows;
    return true;
  }
  return false;
}

// Counts the row if it is not.
bool Stretch::is_data() {
  if (rows_.filled() == 0) {
    // A table of one column has no separators to show an empty cell, so writers put it in quotes.
    if (header_.named_fields == 1 && !progress_.elsewhere && rows_.text().ends_with('"')) return true;
    ++progress_.empty_rows;
    return false;
  }
  if (repeats_header(rows_)) {
    ++progress_.repeated_rows;
    progress_.elsewhere = false;
    return false;
  }
  if (progress_.elsewhere) return leave_out();
  if (is_comment(rows_)) {
    progress_.elsewhere =
        header_.commented && progress_.set_apart && rows_.named() > 1 && begins_table(rows_, true);
    return leave_out();
  }
  const std::string_view key = key_of(rows_);
  const bool moved = progress_.set_apart || rows_.fields().size() != table_.usual_fields();
  if (!is_misfit(rows_) && !is_words(key) && !(moved && (key.empty() || is_year(key)))) return true;
  if (table_.knows(rows_)) return true;
  progress_.elsewhere = begins_table(rows_, progress_.set_apart);
  if (progress_.elsewhere) return leave_out();
  if (is_footer()) {
    progress_.elsewhere =
        rows_.filled() > 1 && std::ranges::all_of(rows_.fields().first(rows_.named()), is_words);
    return leave_out();
  }
  return is_misfit(rows_) && is_note() ? leave_out() : true;
}

bool Stretch::leave_out() {
  if (progress_.other_rows++ == 0) progress_.other_line = line();
  if (progress_.elsewhere && std::ranges::any_of(rows_.fields(), is_number)) ++progress_.other_numbers;
  return false;
}

// A header of numbers alone may be equal to a row of data.
bool Stretch::repeats_header(const Rows& row) const {
  const auto named = std::span(header_.fields).first(header_.named_fields);
  return (std::ranges::equal(row.fields().first(row.named()), named, equal_in_any_case) &&
          !std::ranges::all_of(named, is_number)) ||
         std::ranges::count(header_.unit_rows, row.text()) != 0;
}

// At a row of headings that the next row fits. Taking a row of data for one would lose all below it, so
// with the table's own width it needs an empty row above it and none below, or different words above two
// columns of numbers.
bool Stretch::begins_table(const Rows& row, bool set_apart) const {
  const Rows::Fields cells = row.fields().first(row.named());
  const auto is_value = [](std::string_view cell) { return is_number(cell) && !is_year(cell); };
  if (cells.empty() || std::ranges::any_of(cells, is_value) || table_.knows(row)) return false;
  if (row.separator() == no_separator) {
    for (const char separator : {',', ';', '\t'}) {
      Rows split({row.text().begin(), row.rest().end()}, separator, row.line());
      if (split.next() && split.named() > 1 && begins_table(split, set_apart)) return true;
    }
  }
  const bool as_wide = cells.size() == header_.named_fields;
  Rows below = row.ahead();
  while (below.next() && below.filled() == 0 && !as_wide) continue;
  if (below.filled() == 0 || below.fields().size() < cells.size() || below.named() > cells.size())
    return false;
  const Contrast contrast(row, 4);  // few, since every row of a long footer is asked
  return contrast.heads() && contrast.alike == 0 && !repeats_header(below) &&
         (!as_wide || set_apart || (contrast.unlike() > 1 && std::ranges::count(cells, key_of(row)) == 1));
}

// A spreadsheet pads a footer to the table's width, so only its place tells it from data: it is set apart,
// and no numbers follow it before the next header.
bool Stretch::is_footer() {
  const std::string_view first = first_filled(rows_);
  if (!progress_.set_apart || is_number(first) || is_date(first)) return false;
  if (!is_misfit(rows_) && is_number(key_of(rows_))) return false;
  if (line() < progress_.seen_until) return !progress_.data_below;
  Rows below = rows_.ahead();
  progress_.data_below = false;
  while (!progress_.data_below && below.next() && !repeats_header(below) && !begins_table(below, true)) {
    // Or every stretch of a long footer would search on to the end.
    gave_up_ = !in_turn_ && below.rest().data() > end_;
    if (gave_up_) break;
    progress_.data_below = !is_misfit(below) && !is_comment(below) && is_number(key_of(below));
  }
  progress_.seen_until = below.line();
  return !progress_.data_below;
}

// Whether a row that does not fit is a remark or a label, and not a row of data that was cut off.
bool Stretch::is_note() const {
  const std::string_view first = first_filled(rows_);
  if (is_total(first) || !has_letter_or_digit(rows_.text())) return true;
  if (is_number(key_of(rows_)) || rows_.fields().size() > header_.named_fields) return false;
  const bool has_names = header_.wanted.size() > 1;
  if (!has_names && std::ranges::any_of(rows_.fields(), is_number)) return false;
  const bool says_none = has_names && key_ < rows_.fields().size() && is_gap(key_of(rows_));
  const std::size_t space = first.find(' ');
  return table_.knows_names() || says_none ||
         (space != std::string_view::npos && is_words(first.substr(space))) ||
         (is_words(first) && first.find_first_of(": ") != std::string_view::npos);
}

// An unquoted separator in a cell shifts the cells after it, and may show only as one more empty field.
// So rows may end in empty fields that the header lacks, but only if all that have a number do.
void Stretch::check_row() const {
  const Rows::Fields fields = rows_.fields();
  const auto refuse_row = [&](std::string_view why) {
    throw InputError(
        fmt::format("{}, line {}: {} has {}", table_.name(), line(), excerpt(rows_.text()), why));
  };
  const auto refuse_count = [&](std::string_view other, std::size_t others) {
    const bool aligned = is_aligned(rows_.separator());
    refuse_row(fmt::format("{}, and {} has {}; {}", counted(fields.size(), "field"), other, others,
                           fields.size() > others ? "a cell that holds the separator needs quotes"
                           : aligned              ? "write NA in a cell that is empty"
                                                  : "complete the row, or remove it"));
  };
  const char* const header = header_.line == 0 ? "the table" : "the header";
  if (rows_.stray_quote()) refuse_row("a quote that opens a cell and does not close it");
  check_cell_lengths(rows_, table_.name());
  if (fields.size() < header_.named_fields) refuse_count(header, header_.named_fields);
  if (rows_.named() > header_.fields.size()) refuse_count(header, header_.fields.size());

  if (std::ranges::any_of(fields.subspan(header_.named_fields), is_number))
    refuse_row("a number past the last header; name its column, or quote the cell that holds the separator");
  const auto width = [&](std::size_t count) { return std::max(count, header_.fields.size()); };
  if (width(fields.size()) != width(table_.usual_fields()) && !is_gap(fields[key_]))
    refuse_count("the first row", table_.usual_fields());
}

void Stretch::refuse(std::size_t column, const std::string& why) const {
  throw InputError(table_.where(line(), column) + ": " + why);
}

}  // namespace tally::datasets
