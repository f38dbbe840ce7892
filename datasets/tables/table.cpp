#include "datasets/tables/table.hpp"

#include <numeric>

#include "datasets/tables/row_kinds.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

// Each chunk ends after a line that is not empty, as a speculative read assumes.
std::vector<const char*> chunk_boundaries(std::string_view text, u64 chunk_bytes) {
  std::vector<const char*> boundaries = {text.data()};
  // The first chunk is short, since the others wait for it.
  for (u64 bytes = chunk_bytes / 16; boundaries.size() == 1 || !text.empty(); bytes = chunk_bytes) {
    const auto* const line =
        std::find_if_not(text.begin() + std::min(bytes, text.size()), text.end(), is_line_end);
    text = {std::find_if(line, text.end(), is_line_end), text.end()};
    take_prefix(text, "\r");
    take_prefix(text, "\n");
    boundaries.push_back(text.data());
  }
  return boundaries;
}

std::size_t width_of_first_row(const Header& header, std::size_t key) {
  for (Rows row = header.body.ahead(); row.next() && row.line() < header.body.next_line() + max_title_rows;) {
    if (row.width() >= header.used_width && is_number(row.fields()[key]) && !is_comment(row))
      return row.width();
  }
  return header.fields.size();
}

bool starts_with_number(std::string_view cell) { return is_digit(cell.front()) || is_number(cell); }

// Whether most of the first rows start with a number or a date.
bool has_numeric_first_column(const Header& header) {
  i64 majority = 0;
  for (Rows row = header.body.ahead(); row.next() && row.line() < header.body.next_line() + max_title_rows;) {
    const std::string_view first = row.fields()[0];
    if (!is_missing(first) && !is_comment(row)) majority += starts_with_number(first) ? 1 : -1;
  }
  return majority > 0;
}

}  // namespace

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Table::Table(const File& file, Header header, u64 chunk_bytes)
    : name_(file.name),
      header_(std::move(header)),
      key_(*header_.positions[std::ranges::find_if(header_.wanted, &WantedColumn::numeric) -
                              header_.wanted.begin()]),
      usual_width_(width_of_first_row(header_, key_)),
      has_numeric_first_column_(has_numeric_first_column(header_)),
      boundaries_(chunk_boundaries(header_.body.rest(), chunk_bytes)) {}

bool Table::is_commented_out(const Rows& row) const {
  const std::string_view first = row.fields()[0];
  return has_numeric_first_column_ && first.starts_with('#') && !is_missing(first) &&
         starts_with_number(first.substr(first.find_first_not_of('#'))) && !has_known_name(row);
}

bool Table::has_known_name(const Rows& row) const {
  if (!is_known_) return false;
  if (row.width() >= header_.used_width) return is_known_(row.fields()[*header_.positions.front()]);
  // A short row may have been written with another separator.
  return std::ranges::any_of(std::array{row.separator(), ',', ';', '\t'}, [&](char separator) {
    return std::ranges::any_of(first_of({row.text(), separator}).fields(), is_known_);
  });
}

void Table::read(const std::function<void(Chunk&)>& read_rows, const std::function<bool(u64)>& try_merge) {
  std::vector<u64> lines(boundaries_.size(), header_.body.next_line());  // the line of each boundary
  parallel_for(chunk_count(), 1,
               [&](u64 i, u64) { lines[i + 1] = count_line_ends({boundaries_[i], boundaries_[i + 1]}); });
  std::partial_sum(lines.begin(), lines.end(), lines.begin());
  const auto read_chunk = [&](u64 i, Rows rows, const ScanState* before) {
    Chunk chunk(*this, i, std::move(rows), boundaries_[i + 1], lines[i + 1] - lines[i], before);
    read_rows(chunk);
    return chunk;
  };
  Rows rows = header_.body.ahead();
  const auto read_in_order = [&](u64 i) {
    const Chunk chunk = read_chunk(i, rows, &state_);
    state_ = chunk.state();
    rows = chunk.row().ahead();
    try_merge(i);  // cannot fail, since the chunk was read with all that is known
  };

  read_in_order(0);  // most errors, and the decimal marks, show up here
  std::vector<std::optional<Chunk>> guesses(chunk_count());
  parallel_for(chunk_count() - 1, 1, [&](u64, u64 i) {
    try {
      guesses[i].emplace(
          read_chunk(i, {{boundaries_[i], boundaries_.back()}, rows.separator(), lines[i]}, nullptr));
    } catch (const InputError&) {
      guesses[i].reset();  // a real error is thrown again when the chunk is read in order
    }
  });
  for (u64 i = 1; i < chunk_count(); ++i) {
    if (guesses[i] && guesses[i]->follows(state_, rows) && try_merge(i)) {
      state_.append(guesses[i]->state());
      rows = guesses[i]->row().ahead();
    } else {
      read_in_order(i);
    }
  }
}

Chunk Table::as_one_chunk() const {
  const ScanState top;
  return {*this, 0, header_.body, boundaries_.back(), 0, &top};
}

std::string Table::heading_and_units(std::size_t column) const {
  return has(column) ? heading(column) + header_.units[*header_.positions[column]] : "";
}

std::string Table::label(std::size_t column) const {
  return heading(column).empty() ? std::to_string(*header_.positions[column] + 1) : excerpt(heading(column));
}

std::string Table::where(u64 line, std::size_t column) const {
  return fmt::format("{}, line {}, column {}", name(), line, label(column));
}

void Table::report(const std::vector<std::pair<u64, std::string_view>>& unused) const {
  Words columns;
  for (std::size_t column = 0; column < header_.wanted.size(); ++column) {
    const WantedColumn& wanted = header_.wanted[column];
    if (has(column))
      columns.push_back(wanted.contents + (header_.line == 0 ? " from column " : " from ") + label(column));
    if (!has(column) && !wanted.option.empty()) columns.push_back("no column of " + wanted.contents);
  }
  if (header_.line == 0) columns.emplace_back("no header");
  Words left_out;
  const auto add = [&](u64 count, std::string_view noun, std::string_view reason = "") {
    if (count != 0) left_out.push_back(counted(count, noun).append(reason.empty() ? "" : " ").append(reason));
  };
  add(header_.title_rows, "title row");
  if (!header_.unit_rows.empty())
    add(header_.unit_rows.size(), "row", "of units from " + excerpt(header_.unit_rows.front()));
  add(state_.empty_rows, "empty row");
  add(state_.repeated_header_rows, "repeated header row");
  add(state_.ignored_rows, "row",
      fmt::format("of notes or other tables from line {}", state_.first_ignored_line));
  u64 used = state_.data_rows;
  for (const auto& [count, reason] : unused) {
    add(count, "row", reason);
    used -= count;
  }
  if (left_out.empty()) left_out.emplace_back("no rows");
  note(fmt::format("{}: {}; read {}, and left out {}", name(), fmt::join(columns, ", "), counted(used, "row"),
                   fmt::join(left_out, ", ")));
}

}  // namespace tally::datasets
