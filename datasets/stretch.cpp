#include "datasets/stretch.hpp"

#include <fmt/format.h>

#include "datasets/cells.hpp"
#include "datasets/layout.hpp"
#include "datasets/table.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

bool is_numeric(std::string_view field) {
  return !field.empty() && field.find_first_not_of("0123456789+-.,%$") == std::string_view::npos;
}

// As a whole, or after a separator that is not the table's.
bool ends_in_number(std::string_view field) {
  return is_numeric(field.substr(field.find_last_of(",;\t") + 1));
}

}  // namespace

Stretch::Stretch(const Table& table, u64 index, Rows rows, const char* end, u64 lines, const Progress* before)
    : table_(table),
      header_(table.header()),
      named_fields_(header_.named_fields),
      index_(index),
      lines_(lines),
      begin_(rows.rest().data()),
      end_(end),
      rows_(std::move(rows)),
      in_turn_(before != nullptr) {
  progress_.set_apart = true;  // for all that it knows
  if (in_turn_) progress_ = *before;
}

bool Stretch::next() {
  while (rows_.rest().data() < end_ && progress_.footer.rows == 0) {
    rows_.next();
    if (is_empty(rows_)) {
      ++progress_.empty_rows;
      progress_.set_apart = true;
      continue;
    }
    // A spreadsheet pads a footer to the table's width, and then only an empty row tells it from data.
    if (is_short(rows_) || (progress_.set_apart && is_note(rows_))) {
      gave_up_ = !in_turn_;  // or every stretch of a long footer would search on to the end
      if (gave_up_ || take_footer()) break;
    }
    const std::size_t fields = rows_.fields().size();
    if (progress_.data_rows++ == 0) {
      progress_.first_line = line();
      progress_.first_fields = fields;
    }
    if (fields != named_fields_ || fields != progress_.first_fields || rows_.stray_quote() ||
        rows_.text().size() > longest_cell) {
      check_row();
    }
    progress_.set_apart = false;
    progress_.last_line = line();
    progress_.last_text = rows_.text();
    return true;
  }
  return false;
}

// A table of one column has no separators to show an empty cell, so writers put it in quotes.
inline bool Stretch::is_empty(const Rows& row) const {
  return row.filled() == 0 && (named_fields_ > 1 || row.text().find('"') == std::string_view::npos);
}

// For a row that is neither empty nor short.
bool Stretch::is_note(const Rows& row) const {
  return named_fields_ > 1 ? row.filled() == 1 : is_words(row.fields()[0]);
}

// Takes this row and all below it as the footer, unless one of them is a row of data.
bool Stretch::take_footer() {
  if (progress_.data_rows == 0 || line() < progress_.data_until) return false;
  Progress::Footer footer{.line = line()};
  const auto add = [&](const Rows& row) {
    ++footer.rows;
    // A row that was cut off, lacks its last cells or has another separator passes for a footer.
    const bool unended = row.rest().data() == row.text().data() + row.text().size();
    const bool next_to_data = row.line() == progress_.last_line + 1 && (row.filled() > 1 || unended);
    if (footer.suspect_line != 0 || !(next_to_data || std::ranges::any_of(row.fields(), ends_in_number)))
      return;
    footer.suspect_line = row.line();
    footer.suspect = row.text();
  };
  // One number on its own may be a total. Several are a column that is longer than the others.
  const auto has_number = [&](const Rows& row) {
    return !is_short(row) && std::ranges::any_of(row.fields(), is_number);
  };
  u64 numbers = has_number(rows_) ? 1 : 0;
  add(rows_);
  for (Rows below = rows_.ahead(); below.next();) {
    if (is_empty(below)) continue;
    if ((!is_short(below) && !is_note(below)) || (has_number(below) && ++numbers == 2)) {
      progress_.data_until = below.line() + 1;
      return false;
    }
    add(below);
  }
  progress_.footer = footer;
  return true;
}

// An unquoted separator in a cell shifts the cells after it, and may show only as one more empty field.
// So rows may end in empty fields that the header lacks, but only if they all do.
void Stretch::check_row() const {
  const Rows::Fields fields = rows_.fields();
  const auto refuse_row = [&](std::string_view why) {
    throw InputError(
        fmt::format("{}, line {}: {} has {}", table_.name(), line(), excerpt(rows_.text()), why));
  };
  const auto refuse_count = [&](u64 other_line, std::size_t others) {
    refuse_row(fmt::format("{}, and {} has {}{}", counted(fields.size(), "field"),
                           other_line == 0              ? "the table"
                           : other_line == header_.line ? "the header"
                                                        : fmt::format("line {}", other_line),
                           others,
                           fields.size() > others ? "; a cell that holds the separator needs quotes" : ""));
  };
  if (rows_.stray_quote()) refuse_row("a quote that opens a cell and does not close it");
  check_cell_lengths(rows_, table_.name());
  if (is_short(rows_)) refuse_count(header_.line, named_fields_);
  for (std::size_t i = header_.fields.size(); i < fields.size(); ++i) {
    if (!fields[i].empty()) refuse_count(header_.line, header_.fields.size());
  }
  if (std::ranges::any_of(fields.subspan(named_fields_), is_numeric))
    refuse_row("a number past the last header; name its column, or quote the cell that holds the separator");
  if (width(fields.size()) != width(progress_.first_fields))
    refuse_count(progress_.first_line, progress_.first_fields);
}

void Stretch::refuse(std::size_t column, const std::string& why) const {
  throw InputError(table_.where(line(), column) + ": " + why);
}

bool Stretch::follows(const Progress& whole, const Rows& rows) const {
  const bool as_wide = whole.data_rows == 0 || progress_.data_rows == 0 ||
                       width(whole.first_fields) == width(progress_.first_fields);
  return !gave_up_ && begin_ == rows.rest().data() && whole.footer.rows == 0 && as_wide;
}

void Stretch::add_to(Progress& whole) const {
  if (whole.data_rows == 0) {
    whole.first_line = progress_.first_line;
    whole.first_fields = progress_.first_fields;
  }
  if (progress_.data_rows != 0) {
    whole.last_line = progress_.last_line;
    whole.last_text = progress_.last_text;
  }
  whole.data_rows += progress_.data_rows;
  whole.empty_rows += progress_.empty_rows;
  whole.set_apart = progress_.set_apart;
}

}  // namespace tally::datasets
