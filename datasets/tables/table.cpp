#include "datasets/tables/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <numeric>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/contrast.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

std::vector<const char*> cut_at_lines(std::string_view text, u64 stretch_bytes) {
  std::vector<const char*> cuts = {text.data()};
  u64 least = stretch_bytes / 16;  // the others wait for the first
  do {
    // After a line that is not blank, as a stretch guesses.
    const auto* const filled =
        std::find_if_not(text.begin() + std::min(least, text.size()), text.end(), is_line_end);
    text = {std::find_if(filled, text.end(), is_line_end), text.end()};
    take_prefix(text, "\r");
    take_prefix(text, "\n");
    cuts.push_back(text.data());
    least = stretch_bytes;
  } while (!text.empty());
  return cuts;
}

std::size_t fields_of_first_row(const Header& header, std::size_t key) {
  for (Rows rows = header.rows.ahead();
       rows.next() && rows.line() < header.rows.next_line() + most_title_rows;) {
    if (rows.fields().size() >= header.named_fields && is_number(rows.fields()[key]) && !is_comment(rows))
      return rows.fields().size();
  }
  return header.fields.size();
}

}  // namespace

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Table::Table(const File& text, Header header, u64 stretch_bytes)
    : file_(text),
      header_(std::move(header)),
      key_(*header_.places[std::ranges::find_if(header_.wanted, &WantedColumn::numeric) -
                           header_.wanted.begin()]),
      usual_fields_(fields_of_first_row(header_, key_)),
      cuts_(cut_at_lines(header_.rows.rest(), stretch_bytes)) {}

// The row may have another separator than the table.
bool Table::knows(const Rows& row) const {
  if (!is_name_) return false;
  if (row.fields().size() >= header_.named_fields) return is_name_(row.fields()[*header_.places.front()]);
  return std::ranges::any_of(std::array{row.separator(), ',', ';', '\t'}, [&](char separator) {
    Rows split(row.text(), separator);
    return split.next() && std::ranges::any_of(split.fields(), is_name_);
  });
}

void Table::read(const std::function<void(Stretch&)>& read_rows, const std::function<bool(u64)>& fits,
                 const std::function<void(u64)>& keep) {
  std::vector<u64> lines(cuts_.size(), header_.rows.next_line());  // on which each cut lies
  parallel_for(stretches(), 1, [&](u64 i, u64) { lines[i + 1] = count_line_ends({cuts_[i], cuts_[i + 1]}); });
  std::partial_sum(lines.begin(), lines.end(), lines.begin());
  const auto read_from = [&](Rows rows, u64 i, const Progress* before) {
    Stretch stretch(*this, i, std::move(rows), cuts_[i + 1], lines[i + 1] - lines[i], before);
    read_rows(stretch);
    return stretch;
  };
  Rows rows = header_.rows.ahead();
  const auto read_in_turn = [&](u64 i) {
    const Stretch stretch = read_from(rows.ahead(), i, &progress_);
    progress_ = stretch.progress();
    rows = stretch.row().ahead();
    keep(i);
  };

  read_in_turn(0);  // most faults, and the decimal marks, show here
  std::vector<std::optional<Stretch>> guesses(stretches());
  parallel_for(stretches() - 1, 1, [&](u64, u64 i) {
    try {
      guesses[i].emplace(read_from({{cuts_[i], cuts_.back()}, rows.separator(), lines[i]}, i, nullptr));
    } catch (const InputError&) {
      guesses[i].reset();  // if the fault is real and the first, it is met again in its turn
    }
  });
  for (u64 i = 1; i < stretches(); ++i) {
    if (!guesses[i] || !guesses[i]->follows(progress_, rows) || !fits(i)) {
      read_in_turn(i);
      continue;
    }
    progress_.add(guesses[i]->progress());
    rows = guesses[i]->row().ahead();
    keep(i);
  }
}

std::string Table::heading_and_units(std::size_t column) const {
  return header_.line == 0 ? "" : heading(column) + header_.units[*header_.places[column]];
}

std::string Table::label(std::size_t column) const {
  return header_.line == 0 || heading(column).empty() ? std::to_string(*header_.places[column] + 1)
                                                      : excerpt(heading(column));
}

std::string Table::where(u64 line, std::size_t column) const {
  return fmt::format("{}, line {}, column {}", name(), line, label(column));
}

void Table::other_cells(const std::function<void(std::string_view, u64)>& visit) const {
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < header_.named_fields; ++i) {
    if (std::ranges::count(header_.places, std::optional(i)) == 0) others.push_back(i);
  }
  if (others.empty()) return;
  const Progress top;
  for (Stretch all(*this, 0, header_.rows.ahead(), cuts_.back(), 0, &top); all.next();) {
    for (const std::size_t i : others) visit(all.row().fields()[i], all.line());
  }
}

void Table::report(const std::vector<std::pair<u64, std::string_view>>& unused) const {
  std::vector<std::string> taken;
  for (std::size_t column = 0; column < header_.wanted.size(); ++column) {
    const WantedColumn& wanted = header_.wanted[column];
    const char* const from = header_.line == 0 ? " from column " : " from ";
    if (has(column)) taken.push_back(wanted.holds + from + label(column));
    if (!has(column) && !wanted.option.empty()) taken.push_back("no column of " + wanted.holds);
  }
  if (header_.line == 0) taken.emplace_back("no header");
  std::vector<std::string> left_out;
  const auto add = [&](u64 count, std::string_view noun, std::string_view more = "") {
    if (count != 0) left_out.push_back(counted(count, noun) + (more.empty() ? "" : " ") + std::string(more));
  };
  add(header_.title_rows, "title row");
  if (!header_.unit_rows.empty())
    add(header_.unit_rows.size(), "row", "of units from " + excerpt(header_.unit_rows.front()));
  add(progress_.empty_rows, "empty row");
  add(progress_.repeated_rows, "repeated header row");
  add(progress_.other_rows, "row",
      fmt::format("of notes or other tables from line {}", progress_.other_line));
  u64 used = progress_.data_rows;
  for (const auto& [count, reason] : unused) {
    add(count, "row", reason);
    used -= count;
  }
  if (left_out.empty()) left_out.emplace_back("no rows");
  note(fmt::format("{}: {}; read {}, and left out {}", name(), fmt::join(taken, ", "), counted(used, "row"),
                   fmt::join(left_out, ", ")));
}

}  // namespace tally::datasets
