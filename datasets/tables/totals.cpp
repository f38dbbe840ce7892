// Totals, subtotals and statistics all show at an end of their table, so only the first row and the last few
// are searched. They are left out if the arithmetic proves their labels, and all else is refused.

#include "datasets/tables/totals.hpp"

#include <cmath>
#include <set>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/options.hpp"
#include "datasets/tables/summary_label.hpp"

namespace tally::datasets {
namespace {

using enum Statistic;

// Half a unit of the last decimal place. A whole number is taken as exact.
double rounding_of(double value) {
  for (int decimals = 0; decimals <= 9; ++decimals) {
    const double scaled = value * std::pow(10, decimals);
    if (std::abs(scaled - std::round(scaled)) < 1e-6) return decimals == 0 ? 0 : std::pow(10, -decimals) / 2;
  }
  return 0;
}

// The statistics of some rows of data.
struct Group {
  long double total = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double tolerance = 0;  // of the total, from the rounding of its terms
  u64 terms = 0;
  u64 positive_terms = 0;

  void add(double term) {
    constexpr u64 max_rounded_terms = 10'000;  // beyond that, rounding errors mostly cancel
    if (std::isnan(term)) return;
    total += term;
    positive_terms += term > 0 ? 1 : 0;
    low = std::min(low, term);
    high = std::max(high, term);
    tolerance += std::abs(term) * 1e-12 + (terms++ < max_rounded_terms ? rounding_of(term) : 0);
  }

  bool has(Statistic statistic, double value) const {
    const auto is = [&](long double exact, long double error) {  // Excel saves ten digits
      return terms != 0 && std::abs(exact - value) <= error + rounding_of(value) + 1e-9 * std::abs(value);
    };
    const auto may_be = [&](Statistic one) { return statistic == one || statistic == any; };
    return (may_be(sum) && is(total, tolerance)) || (may_be(mean) && is(total / terms, tolerance / terms)) ||
           (statistic == count && is(terms, 0)) || (statistic == min && is(low, 0)) ||
           (statistic == max && is(high, 0));
  }
};

struct Row : ValueRow, SummaryLabel {
  Words cells;
  bool holds = false;  // it is its statistic of the data above
};

bool may_be_named(const Row& row) { return row.cells[0].empty() || is_label(row.cells[0]); }

Row labelled(const ValueRow& value_row, const Table& table) {
  const Rows row = first_of({value_row.text, table.header().body.separator()});
  // In a table with names, only the name can be the label, and MAX is a ticker.
  const Rows::Fields name = row.fields().subspan(*table.header().positions.front(), 1);
  SummaryLabel label = label_of(table.knows_names() && !is_missing(name[0]) ? name : row.fields());
  if (table.knows_names() && label.statistic > any) label = {};
  if (table.has_known_name(row)) label.firm = label.alone = false;
  return {value_row, label, {row.fields().begin(), row.fields().end()}};
}

// Returns a function that gives the rows of a table of samples, from the top down.
auto row_reader(const Values& values, const Table& table) {
  return
      [&, rows = table.as_one_chunk(), position = u64{0}, part = values.parts.begin(), i = u64{0}]() mutable {
        for (; i == part->size(); i = 0) ++part;
        rows.next();
        return ValueRow{position++, (*part)[i++], rows.line(), rows.row().text()};
      };
}

// Whether the first or the last row summarizes the `rest`, even if its label does not claim to.
bool seems_summary(const Row& row, const Row& neighbour, const Group& rest, const Values& values) {
  // A spreadsheet labels a subtotal with its group, as in "East Max" next to "East".
  for (std::size_t i = 0; i < std::min(row.cells.size(), neighbour.cells.size()); ++i) {
    if (row.statistic != none && row.cells[i].starts_with(neighbour.cells[i] + ' ')) return true;
  }
  // The comma of a date in a note, as in "March 3, 2024", makes a sample of its year.
  const auto ends_in_year = [](const Row& one) {
    return is_year(one.cells.back()) && one.text.ends_with(", " + one.cells.back());
  };
  if (ends_in_year(row) && !is_year(neighbour.cells.back()) && !contains(neighbour.text, ", ")) return true;
  // Few, signed or coarsely rounded samples often match by chance, and so does a common value.
  const double unit = row.value == std::round(row.value) ? 1 : 2 * rounding_of(row.value);
  const bool close_to_sum = (rest.low >= 0 || row.value > rest.high) && rest.positive_terms > 2 &&
                            std::abs(rest.total - row.value) < row.value / 100;
  const bool matches = (close_to_sum && rest.has(sum, row.value)) ||
                       (rest.high - rest.low > 200 * unit && rest.has(mean, row.value));
  return matches && rest.terms > 2 && may_be_named(row) && row.cells[0] != neighbour.cells[0] &&
         std::ranges::count(values.all(), row.value) == 1;
}

// A name such as "Total Wine" may come first, so such a label needs about the sum of the next rows.
bool opens_with_summary(const Row& first, const Values& values) {
  if (first.firm && (first.alone || first.statistic == any)) return true;
  Group next;
  return (first.statistic == sum || first.statistic == any) &&
         std::ranges::any_of(values.all() | std::views::drop(1), [&](double value) {
           next.add(value);
           return next.terms > 1 && std::abs(next.total - first.value) < std::abs(first.value) / 100;
         });
}

// Whether it starts one or two named rows that an empty row sets apart from the rest, such as "Records,3".
bool is_set_apart(std::span<const Row> last, std::size_t i) {
  const auto follows_gap = [](const Row& above, const Row& row) {
    const std::string_view between(above.text.end(), row.text.begin());
    return count_line_ends(between) > 1 && !has_letter_or_digit(between);
  };
  return i > 2 && i + 2 >= last.size() && last[i].cells.size() > 1 && is_label(last[i].cells[0]) &&
         std::ranges::adjacent_find(last, follows_gap) == last.begin() + static_cast<i64>(i) - 1;
}

// Returns the rows at either end that may be summaries. `closing` is the position of the closing firm labels.
std::vector<Row> find_suspects(std::vector<Row> last, u64 closing, const Values& values, const Table& table) {
  Group rest;  // of the data below the first row
  for (const double value : values.all() | std::views::take(last[0].position) | std::views::drop(1))
    rest.add(value);
  Group above = rest;
  if (last[0].position != 0) above.add(*values.all().begin());
  // A label that repeats may be a category. Two in a row that do not, and only name a statistic, start a
  // footer.
  const auto stands_alone = [&](const Row& row) {
    return row.alone && std::ranges::count(last, row.name, &Row::name) == 1;
  };
  const bool ends_in_sum = last.back().firm && last.back().statistic == sum;
  std::vector<Row> suspects;
  for (bool in_footer = false; Row& row : last) {
    row.holds = above.has(row.statistic, row.value);
    const bool holds_for_several = row.holds && above.terms > 1;
    const bool in_pair = &row != &last.back() && stands_alone((&row)[1]);
    in_footer |= !ends_in_sum && stands_alone(row) && (in_pair || (row.firm && holds_for_several));
    in_footer |= !table.knows_names() && is_set_apart(last, &row - last.data());
    if (in_footer || row.position >= closing ||
        (row.firm && (holds_for_several || (row.alone && row.statistic == sum))) ||
        (&row == &last.back() && (holds_for_several || seems_summary(row, last.end()[-2], above, values)))) {
      suspects.push_back(row);
    } else {
      above.add(row.value);
      if (row.position != 0) rest.add(row.value);
    }
  }
  if (table.knows_names()) return suspects;
  auto next_row = row_reader(values, table);
  Row first = labelled(next_row(), table);
  first.holds = rest.has(first.statistic, first.value);
  if (opens_with_summary(first, values) || seems_summary(first, labelled(next_row(), table), rest, values)) {
    std::erase_if(suspects, [](const Row& row) { return row.position == 0; });
    suspects.insert(suspects.begin(), first);
  }
  return suspects;
}

// Whether the `suspects` are an opening total, or close the table and each hold another statistic. Subtotals
// may leave any statistic but a sum unchanged, so the row above those must have no label.
bool are_proven(const std::vector<Row>& suspects, const std::vector<Row>& last) {
  const Row& top = suspects[0];
  if (top.position == 0) return suspects.size() == 1 && top.statistic == sum && top.alone && top.holds;
  if (suspects.size() >= last.size()) return false;
  const Row& above = last.rbegin()[std::ssize(suspects)];
  return top.position == above.position + 1 && (above.statistic == none || top.statistic == sum) &&
         (suspects.size() > 1 || top.firm) && std::ranges::all_of(suspects, [&](const Row& row) {
           return (row.holds || std::isnan(row.value)) &&
                  std::ranges::count(suspects, row.statistic, &Row::statistic) == 1;
         });
}

// The last rows, less the notes and other gaps below the last number or label.
std::vector<Row> footer_of(const Values& values, const Table& table) {
  std::vector<Row> last;
  last.reserve(values.last_rows.size());
  for (const ValueRow& row : values.last_rows) last.push_back(labelled(row, table));
  if (table.knows_names()) return last;
  while (!last.empty() && std::isnan(last.back().value) && !last.back().firm) last.pop_back();
  if (last.size() >= max_footer_rows / 2) return last;  // this spares a serial pass
  const auto upwards = values.all() | std::views::reverse;
  const auto is_gap = [](double value) { return std::isnan(value); };
  const u64 end = last.empty()
                      ? std::ranges::distance(std::ranges::find_if_not(upwards, is_gap), upwards.end())
                      : last.back().position + 1;
  last.clear();
  auto next_row = row_reader(values, table);
  for (u64 i = 0; i < end; ++i) {
    if (const ValueRow row = next_row(); i + max_footer_rows >= end) last.push_back(labelled(row, table));
  }
  return last;
}

// A broker may list each lot of a holding, and then their sum under the same name.
void refuse_sums_of_lots(const std::vector<Row>& last, const Table& table) {
  const std::size_t name = *table.header().positions.front();
  const auto says_total = [](std::string_view cell) {
    const SummaryLabel label = label_of({&cell, 1});
    return label.alone && label.statistic == sum;
  };
  const auto above = std::ranges::adjacent_find(last, [&](const Row& a, const Row& b) {
    return a.cells[name] == b.cells[name] &&
           std::ranges::any_of(a.cells, says_total) != std::ranges::any_of(b.cells, says_total);
  });
  if (above != last.end())
    reject("{}, line {}: {} has lots and their total; keep only one kind of row, or add --last-row data",
           table.name(), above->line, excerpt(above->cells[name]));
}

// Returns their positions among the values.
std::set<u64> find_totals(const Values& values, const Table& table, bool told_total) {
  std::vector<Row> last = footer_of(values, table);
  if (table.knows_names()) refuse_sums_of_lots(last, table);
  const auto data = std::find_if_not(last.rbegin(), last.rend(), std::mem_fn(&Row::firm));
  if (last.size() < 2 || data == last.rend()) return {};  // a label on every row is a category
  const u64 closing = data->position + 1;
  // Among holdings only the closing rows count. Any other total has no price, and so adds nothing.
  if (table.knows_names()) last.erase(last.begin(), std::min(data.base(), last.end() - 1) - 1);
  Row& end = last.back();
  const auto has_text = [](const Row& row) { return std::ranges::any_of(row.cells, is_text); };
  if (end.cells[0].empty() && !last.end()[-2].cells[0].empty() && !has_text(end)) {
    end.statistic = sum;  // typed under its column
    end.firm = has_text(last.end()[-2]);
  }
  // This spares most large tables a serial pass: numbers, dates and the names of positions are no labels.
  const auto is_plain = [&](const Row& row) { return row.statistic == none && !may_be_named(row); };
  const bool is_data = table.knows_names() ? end.statistic == none
                                           : std::ranges::all_of(last, is_plain) &&
                                                 is_plain(labelled(row_reader(values, table)(), table));
  const std::vector<Row> suspects =
      is_data ? std::vector<Row>() : find_suspects(last, closing, values, table);
  if (suspects.empty()) return told_total ? std::set{values.size() - 1} : std::set<u64>();
  std::set<u64> totals;
  for (const Row& row : suspects) totals.insert(row.position);
  if (are_proven(suspects, last)) return totals;
  if (!told_total) {
    reject(
        "{}, line {}: {} may be a note, a subtotal, a statistic or a total that does not add up; add "
        "--last-row total to leave out all such rows, or --last-row data",
        table.name(), suspects[0].line, excerpt(suspects[0].text));
  }
  auto next_row = row_reader(values, table);
  for (u64 i = 0; i < values.size() && !table.knows_names(); ++i) {
    const Row row = labelled(next_row(), table);
    if (row.firm ||
        (row.statistic != none && std::ranges::count(suspects, row.statistic, &Row::statistic) != 0))
      totals.insert(i);
  }
  return totals;
}

}  // namespace

u64 drop_totals(std::span<Values> columns, const Table& table, const Params& params) {
  const std::optional<bool> is_total = given_row_kind(params, "last-row", "total");
  if (!is_total.value_or(true)) return 0;
  const std::set<u64> totals = find_totals(columns.front(), table, is_total.has_value());
  for (Values& values : columns) {
    for (u64 end = 0; std::vector<double>& part : values.parts) {
      u64 position = std::exchange(end, end + part.size());
      if (totals.lower_bound(position) != totals.lower_bound(end))
        std::erase_if(part, [&](double) { return totals.contains(position++); });
    }
  }
  return totals.size();
}

}  // namespace tally::datasets
