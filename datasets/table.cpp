#include "datasets/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <numeric>

#include "datasets/cells.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

std::vector<const char*> cut_at_lines(std::string_view text, u64 stretch_bytes) {
  std::vector<const char*> cuts = {text.data()};
  u64 least = stretch_bytes / 16;  // the others wait for the first
  do {
    text = {std::find_if(text.begin() + std::min(least, text.size()), text.end(), is_line_end), text.end()};
    take_prefix(text, "\r");
    take_prefix(text, "\n");
    cuts.push_back(text.data());
    least = stretch_bytes;
  } while (!text.empty());
  return cuts;
}

bool is_labelled_total(std::string_view text, char separator) {
  Rows row(text, separator);
  row.next();
  return std::ranges::any_of(row.fields(), [](std::string_view field) {
    take_suffix(field, ":");
    constexpr std::array labels = {"total", "totals", "grand total", "subtotal", "sum", "mean", "average"};
    return std::ranges::any_of(labels, [&](const char* label) { return is_headed(field, label); });
  });
}

}  // namespace

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Table::Table(SharedReader reader, const std::vector<WantedColumn>& wanted, u64 stretch_bytes)
    : file_(read_table_text(std::move(reader))),
      header_(find_header(file_, wanted)),
      cuts_(cut_at_lines(header_.rows.rest(), stretch_bytes)) {}

Table::Table(File text, Header header, u64 stretch_bytes)
    : file_(std::move(text)),
      header_(std::move(header)),
      cuts_(cut_at_lines(header_.rows.rest(), stretch_bytes)) {}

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
    rows = stretch.ahead();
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
    guesses[i]->add_to(progress_);
    rows = guesses[i]->ahead();
    keep(i);
  }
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
  for (Rows rows = header_.rows.ahead(); rows.next() && rows.line() <= progress_.last_line;) {
    if (rows.filled() == 0) continue;
    for (const std::size_t i : others) visit(rows.fields()[i], rows.line());
  }
}

void Table::report(std::vector<std::string> also_left_out) const {
  std::vector<std::string> taken;
  for (std::size_t column = 0; column < header_.wanted.size(); ++column) {
    const std::string& holds = header_.wanted[column].holds;
    const char* const from = header_.line == 0 ? " from column " : " from ";
    taken.push_back(has(column) ? holds + from + label(column) : "no column of " + holds);
  }
  if (header_.line == 0) taken.emplace_back("no header");
  const Progress::Footer& footer = progress_.footer;
  std::vector<std::string> left_out;
  if (header_.title_rows != 0) left_out.push_back(counted(header_.title_rows, "title row"));
  if (progress_.empty_rows != 0) left_out.push_back(counted(progress_.empty_rows, "empty row"));
  if (footer.rows != 0)
    left_out.push_back(fmt::format("{} from line {}", counted(footer.rows, "footer row"), footer.line));
  std::ranges::move(also_left_out, std::back_inserter(left_out));
  if (left_out.empty()) left_out.emplace_back("no rows");
  note(fmt::format("{}: {}; read {}, and left out {}", name(), fmt::join(taken, ", "),
                   counted(progress_.data_rows, "row"), fmt::join(left_out, ", ")));

  if (footer.suspect_line != 0) {
    warn(fmt::format("{}, line {}: {} has too few cells filled for a row, and is left out as a footer",
                     name(), footer.suspect_line, excerpt(footer.suspect)));
  }
  if (progress_.data_rows > 1 && is_labelled_total(progress_.last_text, header_.rows.separator())) {
    warn(fmt::format("{}, line {}: {} is read like any other row; remove it if it sums those above", name(),
                     progress_.last_line, excerpt(progress_.last_text)));
  }
}

}  // namespace tally::datasets
