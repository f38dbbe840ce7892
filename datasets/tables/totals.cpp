#include "datasets/tables/totals.hpp"

#include <ranges>
#include <set>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/options.hpp"
#include "datasets/tables/subtotals.hpp"
#include "datasets/tables/sum.hpp"
#include "datasets/tables/total_labels.hpp"

namespace tally::datasets {
namespace {

// One of the last rows of a table.
struct LastRow {
  Rows row;
  double value;
  TotalLabel label;

  LastRow(const Table& table, RowText text, double number)
      : row(first_of({text.text, table.header().body.separator(), text.line})), value(number) {
    // In a table with names, only the name can be the label.
    const Rows::Fields name = row.fields().subspan(*table.header().positions.front(), 1);
    label = total_label_of(table.knows_names() && !is_missing(name[0]) ? name : row.fields());
  }

  bool is_labelled() const { return label != TotalLabel::none; }
  bool is_mean() const { return label == TotalLabel::mean; }
  bool has_text() const { return std::ranges::any_of(row.fields(), is_text); }
};

// From the bottom up.
std::vector<LastRow> last_rows_of(const Values& values, const Table& table) {
  std::vector<LastRow> last;
  for (const auto& [text, value] : values.last_rows | std::views::reverse)
    last.emplace_back(table, text, value);
  // An "average" in a later column is a rating if several rows have it.
  const auto is_rated = [](const LastRow& one) { return may_be_rating(one.label, one.row); };
  if (std::ranges::count_if(last, is_rated) > 1) {
    for (LastRow& one : last) one.label = is_rated(one) ? TotalLabel::none : one.label;
  }
  return last;
}

Sum sum_above(const Values& values, u64 last_rows) {
  Sum sum;
  for (const double term : values.parts | std::views::join | std::views::take(values.size() - last_rows))
    sum.add(term);
  return sum;
}

// A footer of statistics runs from the first row that names one to the end. It has two such rows, or is only
// the last row. A name that repeats is a category.
u64 count_footer_rows(const std::vector<LastRow>& last, const Values& values) {
  std::set<std::string> names;
  u64 count = 0;
  for (u64 i = 0; i < last.size(); ++i) {
    const std::string name = statistic_named(last[i].row.first_filled());
    if (name.empty()) continue;
    if (!names.insert(name).second) return 0;
    count = i + 1;
  }
  if (count != 1) return names.size() > 1 ? count : 0;
  // Alone, "N" or "SD" may be a region, and "Max" or "Min" is a person unless it repeats a sample.
  const std::string& name = *names.begin();
  if (name == "max" || name == "min")
    return std::ranges::count(values.parts | std::views::join, last[0].value) > 1 ? 1 : 0;
  return name.size() > 2 ? 1 : 0;
}

[[noreturn]] void refuse(const Table& table, const Rows& row, std::string_view why, u64 rows = 1) {
  reject("{}, line {}: {} {}; add --last-row total to leave {} out, or --last-row data", table.name(),
         row.line(), excerpt(row.text()), why, rows == 1 ? "it" : "them");
}

[[noreturn]] void refuse_doubtful_rows(const Table& table, const std::set<u64>& positions) {
  Chunk rows = table.as_one_chunk();
  for (u64 i = 0; i <= *positions.begin(); ++i) rows.next();
  const u64 more = positions.size() - 1;
  refuse(table, rows.row(),
         more == 0
             ? "may be a total or a statistic of other rows"
             : fmt::format("and {} may be totals or statistics of other rows", counted(more, "later row")),
         positions.size());
}

[[noreturn]] void refuse_wrong_total(const Table& table, const LastRow& total, const Sum& above) {
  if (!total.is_mean() && above.terms > 3 && above.matches_beyond_chance(2 * total.value)) {
    reject(
        "{}, line {}: {} is half the sum of the rows above, so some of those are subtotals; remove them, or "
        "add --last-row data",
        table.name(), total.row.line(), excerpt(total.row.text()));
  }
  refuse(table, total.row,
         fmt::format("is labelled as a total, but the {} of the rows above is {:.12g}",
                     total.is_mean() ? "mean" : "sum",
                     static_cast<double>(above.value / (total.is_mean() ? above.terms : 1))));
}

// A last row whose label is blank, unknown or also a known name is suspect only if it holds the sum.
bool is_unlabelled_total(const std::vector<LastRow>& last, const Values& values, const Table& table) {
  const std::string_view label = last[0].row.fields()[0];
  const bool blank = label.empty() && !last[1].row.fields()[0].empty() && !last[0].has_text();
  const bool unknown = !blank && !last[0].is_labelled();
  if (unknown && (table.knows_names() || !is_label(label))) return false;
  const Sum sum = sum_above(values, 1);
  if (unknown ? !sum.matches_beyond_chance(last[0].value) : !sum.is_sum_of_several(last[0].value))
    return false;
  if (!blank || !last[1].has_text()) refuse(table, last[0].row, "may be the total of the rows above");
  return true;
}

// Returns their positions among the values.
std::set<u64> find_totals(const Values& values, const Table& table, bool told_total) {
  const std::vector<LastRow> last = last_rows_of(values, table);
  u64 labelled = 0;
  while (labelled < last.size() && last[labelled].is_labelled() && !table.has_known_name(last[labelled].row))
    ++labelled;
  if (last.size() < 2 || labelled == last.size()) return {};  // a label on every row is a category

  std::set<u64> totals;
  const u64 size = values.size();
  const auto add_last = [&](u64 count) {
    for (u64 i = size - count; i < size; ++i) totals.insert(i);
  };
  add_last(labelled);
  const Sum above = labelled == 0 ? Sum() : sum_above(values, labelled);
  const auto* const wrong = std::find_if(last.data(), &last[labelled], [&](const LastRow& row) {
    return !above.matches(row.value, row.is_mean());
  });
  if (labelled != 0 && wrong == &last[labelled]) return totals;

  // Among holdings, any other total is only a name with no price.
  if (!table.knows_names()) {
    const Subtotals found = find_subtotals(values, table, std::ranges::any_of(last, &LastRow::is_labelled));
    totals.insert(found.positions.begin(), found.positions.end());
    const bool ends_table = found.certain && found.positions.back() == size - 1;
    if (const u64 footer = count_footer_rows(last, values); !ends_table && footer < size) add_last(footer);
    if (found.certain && totals.size() == found.positions.size()) return totals;
    if (totals.size() > labelled && !told_total) refuse_doubtful_rows(table, totals);
  }
  if (!told_total && labelled != 0) refuse_wrong_total(table, *wrong, above);
  if (totals.empty() && (told_total || is_unlabelled_total(last, values, table))) add_last(1);
  return totals;
}

}  // namespace

u64 Values::size() const {
  u64 count = 0;
  for (const std::vector<double>& part : parts) count += part.size();
  return count;
}

u64 drop_totals(Values& values, const Table& table, const Params& params) {
  const std::optional<bool> is_total = given_row_kind(params, "last-row", "total");
  const std::set<u64> totals =
      is_total.value_or(true) ? find_totals(values, table, is_total.has_value()) : std::set<u64>();
  auto next = totals.begin();
  for (u64 end = 0; std::vector<double>& part : values.parts) {
    u64 position = std::exchange(end, end + part.size());
    if (next == totals.end() || *next >= end) continue;
    std::erase_if(part, [&](double) {
      const bool found = next != totals.end() && *next == position++;
      if (found) ++next;
      return found;
    });
  }
  return totals.size();
}

}  // namespace tally::datasets
