#include "datasets/tables/subtotals.hpp"

#include <ranges>

#include "datasets/tables/sum.hpp"
#include "datasets/tables/total_labels.hpp"

namespace tally::datasets {
namespace {

struct Row {
  double value;
  TotalLabel label;
  bool is_total = false;
};

std::vector<Row> first_rows(const Values& values, const Table& table, u64 count) {
  std::vector<Row> rows;
  Chunk chunk = table.as_one_chunk();
  for (const double value : values.parts | std::views::join | std::views::take(count)) {
    chunk.next();
    const TotalLabel label = total_label_of(chunk.row().fields());
    rows.push_back({value, may_be_rating(label, chunk.row()) ? TotalLabel::none : label});
  }
  return rows;
}

// How well the labelled rows agree with the rows before them.
struct Fit {
  u64 labelled = 0;
  u64 totals = 0;
  bool beyond_chance = false;  // some total covers several rows
  bool ends_in_total = false;
  bool has_grand_total = false;  // the last total covers all rows before it

  bool is_certain() const {
    return beyond_chance && (totals == labelled || (ends_in_total && has_grand_total));
  }
  bool is_likely() const { return beyond_chance && 2 * totals >= labelled; }
};

// Marks each labelled row that holds the sum or the mean of its group. A sum may be off by the fraction
// `slack`.
template <class RowRange>
Fit mark_totals(RowRange&& rows, double slack) {
  Fit fit;
  std::array<Sum, 3> groups;  // nested, from the innermost
  // How many groups have had their sum, and their mean. They start again at the next row of data.
  std::size_t summed = 0;
  std::size_t averaged = 0;
  for (Row& row : rows) {
    const bool is_mean = row.label == TotalLabel::mean;
    const auto matches = [&](const Sum& group) {
      return group.matches(row.value, is_mean) ||
             (!is_mean && std::abs(group.value - row.value) <= slack * std::abs(row.value));
    };
    std::size_t& closed = is_mean ? averaged : summed;
    std::size_t level = row.label == TotalLabel::none ? groups.size() : closed;
    while (level < groups.size() && !matches(groups[level])) ++level;
    fit.labelled += row.label == TotalLabel::none ? 0 : 1;
    fit.ends_in_total = row.is_total = level < groups.size();
    if (row.is_total) {
      closed = level + 1;
      ++fit.totals;
      fit.beyond_chance |= groups[level].terms > 1 && std::abs(row.value) > 0;
      fit.has_grand_total = matches(groups.back());
    } else {
      std::fill_n(groups.begin(), std::max(std::exchange(summed, 0), std::exchange(averaged, 0)), Sum());
      for (Sum& group : groups) group.add(row.value);
    }
  }
  return fit;
}

// Totals stand below their rows, or, if the table starts with one, above them.
Fit mark_totals_either_way(std::vector<Row>& rows, double slack) {
  const Fit below = mark_totals(rows, slack);
  return below.is_likely() || rows[0].label == TotalLabel::none
             ? below
             : mark_totals(std::views::reverse(rows), slack);
}

template <class Test>
std::vector<u64> positions_where(const std::vector<Row>& rows, Test test) {
  std::vector<u64> positions;
  for (u64 i = 0; i < rows.size(); ++i) {
    if (std::invoke(test, rows[i])) positions.push_back(i);
  }
  return positions;
}

}  // namespace

Subtotals find_subtotals(const Values& values, const Table& table, bool label_near_end) {
  constexpr double near_miss = 0.05;  // such as the sum of numbers that were rounded to whole ones
  std::vector<Row> rows = first_rows(values, table, max_title_rows);
  if (rows.size() < values.size()) {
    const Fit top = mark_totals_either_way(rows, near_miss);
    const bool is_category = top.labelled > 2;  // such as "Total" beside "Male" and "Female", in rates
    if (!top.is_likely() && (is_category || (!label_near_end && rows[0].label == TotalLabel::none)))
      return {};
    rows = first_rows(values, table, values.size());
  }
  const Fit fit = mark_totals_either_way(rows, 0);
  if (fit.is_certain()) {
    Subtotals found{positions_where(rows, &Row::is_total), true};
    // A few rows under a grand total may be other figures, such as a count.
    const u64 next = found.positions.back() + 1;
    if (fit.has_grand_total && !rows[0].is_total && next < rows.size() &&
        rows.size() - next <= max_total_rows) {
      for (u64 i = next; i < rows.size(); ++i) found.positions.push_back(i);
      found.certain = false;
    }
    return found;
  }
  if (rows.back().label == TotalLabel::none && !mark_totals_either_way(rows, near_miss).is_likely())
    return {};
  return {positions_where(rows, [](const Row& row) { return row.label != TotalLabel::none; })};
}

}  // namespace tally::datasets
