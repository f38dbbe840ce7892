// One rule serves totals, subtotals and footers of statistics: a row that is labelled as a summary is left
// out if it holds that summary of its rows. If it does not, it is refused, unless the label may be a name.

#include "datasets/tables/totals.hpp"

#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/options.hpp"
#include "datasets/tables/summary_label.hpp"

namespace tally::datasets {
namespace {

using enum Statistic;

constexpr double near_miss = 0.05;  // such as the sum of numbers that were rounded to whole ones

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
  long double squares = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double tolerance = 0;  // of the total, from the rounding of its terms
  u64 terms = 0;
  u64 positive_terms = 0;
  u64 gaps = 0;

  void add(double term) {
    constexpr u64 max_rounded_terms = 10'000;  // beyond that, rounding errors mostly cancel
    gaps += std::isnan(term) ? 1 : 0;
    if (std::isnan(term)) return;
    total += term;
    squares += static_cast<long double>(term) * term;
    low = std::min(low, term);
    high = std::max(high, term);
    positive_terms += term > 0 ? 1 : 0;
    tolerance += std::abs(term) * 1e-12 + (terms++ < max_rounded_terms ? rounding_of(term) : 0);
  }

  // A sum may be off by the fraction `slack`. A gap passes for any statistic.
  bool has(Statistic statistic, double value, double slack = 0) const {
    if (std::isnan(value) || terms + gaps == 0) return terms != 0;
    const long double n = terms;
    const double rounding = rounding_of(value) + 1e-9 * std::abs(value);  // Excel saves ten digits
    const auto is = [&](long double exact, long double error = 0) {
      return std::abs(exact - value) <= error + rounding;
    };
    const auto is_spread = [&](long double variance) { return is(variance) || is(std::sqrt(variance)); };
    const long double deviations = squares - total * total / n;
    const auto may_be = [&](Statistic one) { return statistic == one || statistic == any; };
    return (may_be(sum) && is(total, std::max(tolerance, slack * std::abs(value)))) ||
           (may_be(mean) && is(total / n, tolerance / n)) || (may_be(count) && (is(n) || is(n + gaps))) ||
           (may_be(min) && is(low)) || (may_be(max) && is(high)) ||
           (statistic == spread && (is_spread(deviations / n) || is_spread(deviations / (n - 1))));
  }
  // Sums of few, signed or coarsely rounded samples often match by chance.
  bool has_sum_beyond_chance(double value) const {
    return positive_terms > 2 && low >= 0 && std::abs(total - value) < value / 100 && has(sum, value);
  }
};

Group group_of_first(u64 rows, const Values& values) {
  Group group;
  for (const double term : values.parts | std::views::join | std::views::take(rows)) group.add(term);
  return group;
}

struct Labelled : SummaryLabel {
  u64 position;  // among the values
  bool holds = false;

  bool is_total() const { return claim == firm && statistic <= any; }
};
using Labels = std::vector<Labelled>;  // in the order of their rows

// How well the labelled rows agree with the rows that they summarize.
struct Fit {
  u64 held = 0;
  bool beyond_chance = false;  // a firm label holds for several rows
  bool covers_all = false;     // the last one that holds is of all rows of data before it
  bool vouched = false;        // it ends the table, and so shows that the rows which do not hold are data
};

// Sets `holds` for each label. Both ranges run from the rows of data to their summaries.
Fit check_in_order(auto&& values, auto&& labels, u64 position, int step, double slack) {
  Fit fit;
  std::array<Group, 3> groups;  // nested, from the innermost
  // For each statistic, how many groups have had it. Those groups start again at the next row of data.
  std::map<Statistic, i64> closed;
  bool only_names_fail = true;
  for (auto label = labels.begin(); const double value : values) {
    if (std::exchange(position, position + step) == (label == labels.end() ? ~u64{0} : label->position)) {
      Labelled& row = *label++;
      const auto has_it = [&](const Group& group) { return group.has(row.statistic, value, slack); };
      const auto group = std::ranges::find_if(groups.begin() + closed[row.statistic], groups.end(), has_it);
      row.holds = group != groups.end();
      if (row.holds) {
        ++fit.held;
        closed[row.statistic] = group - groups.begin() + 1;
        fit.beyond_chance |= row.claim == Labelled::firm && group->terms > 1 && std::abs(value) > 0;
        fit.covers_all = !std::isnan(value) && has_it(groups.back());
        fit.vouched = fit.covers_all && (row.statistic == sum || (only_names_fail && row.statistic <= count));
        continue;
      }
      only_names_fail = only_names_fail && row.claim == Labelled::weak;
    }
    for (const i64 done : std::views::values(closed)) std::fill_n(groups.begin(), done, Group());
    closed.clear();
    fit.vouched = false;
    for (Group& group : groups) group.add(value);
  }
  return fit;
}

// Summaries stand below their rows, or, if the table starts with one, above them.
Fit check(Labels& labels, const Values& values, u64 rows, double slack) {
  auto all = values.parts | std::views::join;
  const auto below = [&] { return check_in_order(all | std::views::take(rows), labels, 0, 1, slack); };
  if (labels[0].position != 0 || labels[0].claim != Labelled::firm) return below();
  const u64 held_below = below().held;
  const Fit above = check_in_order(all | std::views::reverse | std::views::drop(values.size() - rows),
                                   std::views::reverse(labels), rows - 1, -1, slack);
  return above.held >= held_below ? above : below();
}

// One of the last rows of a table.
struct LastRow {
  Rows row;
  double value;
  std::optional<Labelled> label;
};

// From the bottom up.
std::vector<LastRow> last_rows_of(const Values& values, const Table& table) {
  std::vector<LastRow> last;
  for (u64 position = values.size(); const auto& [text, value] : std::views::reverse(values.last_rows)) {
    Rows row = first_of({text.text, table.header().body.separator(), text.line});
    // In a table with names, only the name can be the label.
    const Rows::Fields name = row.fields().subspan(*table.header().positions.front(), 1);
    const auto label = summary_label_of(table.knows_names() && !is_missing(name[0]) ? name : row.fields());
    --position;
    last.push_back(
        {std::move(row), value, label ? std::optional<Labelled>({*label, position}) : std::nullopt});
  }
  return last;
}

// A label that may be a name counts only if the table ends or starts with that statistic, as a spreadsheet's
// subtotals do with "Grand Max". This pass is serial, so it goes past the first rows only for a reason.
Labels all_labels(const Values& values, const Table& table, const std::vector<LastRow>& last) {
  Labels closing;
  for (u64 i = 0; i < last.size() && last[i].label; ++i) closing.insert(closing.begin(), *last[i].label);
  std::set<Statistic> in_use;
  for (const Labelled& label : closing) in_use.insert(label.statistic);
  const auto is_firm = [](const auto& label) { return label && label->claim == Labelled::firm; };
  Labels labels;
  Chunk chunk = table.as_one_chunk();
  for (u64 i = 0; chunk.next(); ++i) {
    if (i == max_title_rows) {
      if (labels.empty() && std::ranges::none_of(last, is_firm, &LastRow::label)) return closing;
      // Labels that mostly do not hold are categories, such as "Total" beside "Male" and "Female" in rates.
      if (labels.size() > 8 && 2 * check(labels, values, i, near_miss).held < labels.size()) return closing;
    }
    const std::optional<SummaryLabel> label = summary_label_of(chunk.row().fields());
    if (is_firm(label) && i == labels.size()) in_use.insert(label->statistic);
    if (is_firm(label) || (label && in_use.contains(label->statistic))) labels.push_back({*label, i});
  }
  return labels;
}

// For a table of samples. Returns true if `found` is certain, and otherwise adds the doubtful rows to it.
bool find_summaries(const Values& values, const Table& table, const std::vector<LastRow>& last,
                    std::set<u64>& found) {
  // A label that repeats may be a category. Two that do not, and only name a statistic, start a footer.
  const auto stands_alone = [&](const LastRow& one) {
    const auto same = [&](const LastRow& row) { return row.label && row.label->name == one.label->name; };
    return one.label && one.label->alone && std::ranges::count_if(last, same) == 1;
  };
  const u64 size = values.size();
  u64 footer = 0;  // its rows
  if (std::ranges::count_if(last, stands_alone) > 1)
    footer = last.rend() - std::ranges::find_if(last.rbegin(), last.rend(), stands_alone);
  if (Labels labels = all_labels(values, table, last); !labels.empty()) {
    const Labelled::Claim claim = last[0].label ? last[0].label->claim : Labelled::weak;
    const bool claimed = claim == Labelled::firm || (claim == Labelled::if_last && stands_alone(last[0]));
    Fit fit = check(labels, values, size, 0);
    const bool all_hold = fit.held == labels.size() &&
                          std::ranges::all_of(std::span(last).first(footer),
                                              [](const LastRow& one) { return one.label.has_value(); });
    if (all_hold ? fit.beyond_chance || claimed || footer != 0 : fit.beyond_chance && fit.vouched) {
      found.clear();
      for (const Labelled& label : labels | std::views::filter(&Labelled::holds))
        found.insert(label.position);
      footer = size - 1 - *found.rbegin();  // a few rows under a grand total may be other figures
      if (footer == 0 || footer > max_total_rows || !fit.covers_all || found.contains(0)) return true;
    } else {
      fit = check(labels, values, size, near_miss);
      const bool likely = fit.beyond_chance
                              ? 2 * fit.held >= labels.size()
                              : fit.held == labels.size() && last[0].label && !std::isnan(last[0].value);
      for (const Labelled& label : labels) {
        const bool like_last = claimed && label.statistic == labels.back().statistic;
        if ((likely || claimed) && (label.claim != Labelled::weak || label.holds || like_last))
          found.insert(label.position);
      }
    }
  }
  for (u64 i = size - footer; footer != size && i < size; ++i) found.insert(i);
  return false;
}

[[noreturn]] void refuse(const Table& table, const Rows& row, std::string_view why, u64 rows = 1) {
  reject("{}, line {}: {} {}; add --last-row total to leave {} out, or --last-row data", table.name(),
         row.line(), excerpt(row.text()), why, rows == 1 ? "it" : "them");
}

[[noreturn]] void refuse_wrong_total(const Table& table, const LastRow& total, const Group& above) {
  const bool is_sum = total.label->statistic == sum;
  if (is_sum && above.terms > 3 && above.has_sum_beyond_chance(2 * total.value)) {
    reject(
        "{}, line {}: {} is half the sum of the rows above; remove their subtotals, or add --last-row data",
        table.name(), total.row.line(), excerpt(total.row.text()));
  }
  const auto right = static_cast<double>(above.total / (is_sum ? 1 : above.terms));
  refuse(table, total.row,
         fmt::format("is labelled as a summary, but the {} of the rows above is {:.12g}",
                     is_sum ? "sum" : "mean", right));
}

// A last row whose label is blank, unknown or also a known name is suspect only if it holds the sum.
bool is_unlabelled_total(const std::vector<LastRow>& last, const Values& values, const Table& table) {
  const auto has_text = [](const LastRow& one) { return std::ranges::any_of(one.row.fields(), is_text); };
  const auto& [row, value, label] = last[0];
  const bool blank = row.fields()[0].empty() && !last[1].row.fields()[0].empty() && !has_text(last[0]);
  const bool unknown = !blank && !(label && label->is_total());
  if (std::isnan(value) || (unknown && (table.knows_names() || !is_label(row.fields()[0])))) return false;
  const Group above = group_of_first(values.size() - 1, values);
  if (unknown ? !above.has_sum_beyond_chance(value) : above.terms < 2 || !above.has(sum, value)) return false;
  if (!blank || !has_text(last[1])) refuse(table, row, "may be the total of the rows above");
  return true;
}

// Returns their positions among the values.
std::set<u64> find_totals(const Values& values, const Table& table, bool told_total) {
  const std::vector<LastRow> last = last_rows_of(values, table);
  const auto is_data = [&](const LastRow& one) {
    return !one.label || !one.label->is_total() || table.has_known_name(one.row);
  };
  const std::span closing(last.begin(), std::ranges::find_if(last, is_data));
  if (last.size() < 2 || closing.size() == last.size()) return {};  // a label on every row is a category

  // Closing totals of all rows are the usual case, and the only one among holdings.
  std::set<u64> found;
  for (const LastRow& one : closing) found.insert(one.label->position);
  const Group above = group_of_first(closing.empty() ? 0 : values.size() - closing.size(), values);
  const auto wrong = std::ranges::find_if(
      closing, [&](const LastRow& one) { return !above.has(one.label->statistic, one.value); });
  // Another label above the last may match by chance: a subtotal, or a "Min" and "Max" around the mean.
  const LastRow& above_them = last[closing.size()];
  const bool may_be_name =
      above_them.label && above_them.label->claim != Labelled::firm && std::abs(above_them.value) > 0;
  const bool is_clear = !closing.empty() && wrong == closing.end() &&
                        (closing.size() == 1 || last[0].label->statistic != last[1].label->statistic) &&
                        (!above_them.label || (may_be_name && last[0].label->statistic == sum));
  if (is_clear) return found;
  if (!table.knows_names() && find_summaries(values, table, last, found)) return found;
  if (found.empty() && (told_total || is_unlabelled_total(last, values, table))) return {values.size() - 1};
  if (told_total || (found.size() == closing.size() && wrong == closing.end())) return found;
  if (found.size() == closing.size()) refuse_wrong_total(table, *wrong, above);
  Chunk rows = table.as_one_chunk();
  for (u64 i = 0; i <= *found.begin(); ++i) rows.next();
  const std::string others =
      fmt::format("and {} may be totals or statistics", counted(found.size() - 1, "later row"));
  refuse(table, rows.row(), found.size() == 1 ? "may be a total or a statistic" : others, found.size());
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
