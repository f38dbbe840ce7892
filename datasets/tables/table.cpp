#include "datasets/tables/table.hpp"

#include <numeric>

#include "datasets/tables/options.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

using enum ScanState::Kind;

// Each chunk ends after a line that is not empty, as a speculative read assumes.
std::vector<const char*> chunk_boundaries(std::string_view text, u64 chunk_bytes) {
  std::vector<const char*> boundaries = {text.data()};
  while (boundaries.size() == 1 || !text.empty()) {
    const auto* const line =
        std::find_if_not(text.begin() + std::min(chunk_bytes, text.size()), text.end(), is_line_end);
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

std::size_t first_heading(const Header& header, std::size_t key) {
  std::size_t position = 0;
  while (position < key && header.fields[position].empty()) ++position;
  return position;
}

}  // namespace

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Table::Table(const File& file, Header header, const Params& params, u64 chunk_bytes)
    : name_(file.name),
      header_(std::move(header)),
      hash_rows_are_comments_(given_row_kind(params, "hash-rows", "comments")),
      key_(*header_.positions[std::ranges::find_if(header_.wanted, &WantedColumn::numeric) -
                              header_.wanted.begin()]),
      usual_width_(width_of_first_row(header_, key_)),
      first_heading_(first_heading(header_, key_)),
      numeric_heading_(starts_like_number(header_.fields[key_])),
      boundaries_(chunk_boundaries(header_.body.rest(), chunk_bytes)) {}

bool Table::has_known_name(const Rows& row) const {
  if (!is_known_) return false;
  if (row.width() >= header_.used_width) return is_known_(row.fields()[*header_.positions.front()]);
  // A short row may have been written with another separator.
  return std::ranges::any_of(std::array{row.separator(), ',', ';', '\t'}, [&](char separator) {
    return std::ranges::any_of(first_of({row.text(), separator}).fields(), is_known_);
  });
}

void Table::read(const std::function<void(Chunk&)>& read_rows) {
  std::vector<u64> lines(boundaries_.size(), header_.body.next_line());  // the line of each boundary
  parallel_for(chunk_count(), 1,
               [&](u64 i, u64) { lines[i + 1] = count_line_ends({boundaries_[i], boundaries_[i + 1]}); });
  std::partial_sum(lines.begin(), lines.end(), lines.begin());
  std::vector<std::optional<Chunk>> chunks(chunk_count());
  Rows rows = header_.body.ahead();
  const auto read_chunk = [&](u64 i, bool speculative) {
    Chunk chunk(*this, i,
                speculative ? Rows({boundaries_[i], boundaries_.back()}, rows.separator(), lines[i]) : rows,
                boundaries_[i + 1]);
    chunk.lines_ = lines[i + 1] - lines[i];
    chunk.speculative_ = speculative;
    if (!speculative) chunk.state_ = {.after_break = state_.after_break, .ended = state_.ended};
    read_rows(chunk);
    chunks[i].emplace(std::move(chunk));
  };
  parallel_for(chunk_count(), 1, [&](u64 i, u64) {
    try {
      read_chunk(i, true);
    } catch (const InputError&) {
      chunks[i].reset();  // a real error is thrown again when the chunk is read in order
    }
  });
  for (u64 i = 0; i < chunk_count(); ++i) {
    if (!chunks[i] || state_.after_break || rows.rest().data() != boundaries_[i]) read_chunk(i, false);
    const ScanState& later = chunks[i]->state_;
    for (u64 kind = 0; kind < kinds; ++kind)
      state_.counts[kind].add(later.counts[kind].first_line, later.counts[kind].rows);
    state_ = {state_.counts, later.after_break, later.ended};
    rows = chunks[i]->row().ahead();
  }
  if (!hash_rows_are_comments_ && count(hash_data).rows != 0 && count(hash_data).rows != count(data).rows) {
    reject(
        "{}, line {}: the row starts with #, but fits the table; add --hash-rows comments or --hash-rows "
        "data",
        name_, count(hash_data).first_line);
  }
}

Chunk Table::as_one_chunk() const { return {*this, 0, header_.body, boundaries_.back()}; }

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
  add(count(empty).rows, "empty row");
  add(count(repeated_header).rows, "repeated header row");
  add(count(notes).rows, "row",
      fmt::format("of notes or other tables from line {}", count(notes).first_line));
  u64 used = count(data).rows;
  for (const auto& [rows, reason] : unused) {
    add(rows, "row", reason);
    used -= rows;
  }
  if (left_out.empty()) left_out.emplace_back("no rows");
  note(fmt::format("{}: {}; read {}, and left out {}", name(), fmt::join(columns, ", "), counted(used, "row"),
                   fmt::join(left_out, ", ")));
}

}  // namespace tally::datasets
