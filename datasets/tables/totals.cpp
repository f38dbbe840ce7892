#include "datasets/tables/totals.hpp"

#include <cmath>
#include <map>
#include <ranges>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/options.hpp"

namespace tally::datasets {
namespace {

const Words sum_words = {"total",     "totals",      "subtotal",       "sum",       "summe", "gesamt",
                         "totaal",    "totale",      "totalt",         "somme",     "suma",  "итого",
                         "всего",     "合計",        "合计",           "总计",      "総計",  "totaux",
                         "insgesamt", "gesamtsumme", "gesamtergebnis", "eindtotaal"};
const Words mean_words = {"mean",    "average",  "avg",     "mittelwert", "durchschnitt",
                          "moyenne", "promedio", "среднее", "平均"};
const Words statistic_names = {"count",    "min", "minimum", "max",    "maximum",          "median",
                               "variance", "std", "stdev",   "stddev", "standarddeviation"};

bool starts_or_ends_with(std::string_view cell, const Words& labels) {
  constexpr std::size_t max_bytes = 64;  // anything longer is a remark
  const Words words = cell.size() > max_bytes ? Words() : words_of(cell);
  return !words.empty() && (is_among(words.front(), labels) || is_among(words.back(), labels));
}

bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

bool says_sum(Rows::Fields cells) {
  return std::ranges::any_of(cells, [](auto cell) { return starts_or_ends_with(cell, sum_words); });
}

// One of the last rows of a table.
struct LastRow {
  Rows row;
  double value;
  bool is_sum;
  bool is_mean = false;
  bool is_other_statistic = false;

  LastRow(const Table& table, RowText text, double number)
      : row(first_of({text.text, table.header().body.separator(), text.line})), value(number) {
    // In a table with names, only the name can be the label.
    const Rows::Fields name = row.fields().subspan(*table.header().positions.front(), 1);
    const Rows::Fields cells = table.knows_names() && !is_missing(name[0]) ? name : row.fields();
    is_sum = says_sum(cells);
    if (std::ranges::count_if(cells, is_text) != 1) return;  // beside other text, "average" is a rating
    const std::string_view label = *std::ranges::find_if(cells, is_text);
    is_mean = starts_or_ends_with(label, mean_words);
    is_other_statistic = is_among(fmt::format("{}", fmt::join(words_of(label), "")), statistic_names);
  }

  bool is_labelled() const { return is_sum || is_mean; }
  bool has_text() const { return std::ranges::any_of(row.fields(), is_text); }
};

// Half a unit of the last decimal place. A whole number is taken as exact.
double rounding_of(double value) {
  for (int decimals = 0; decimals <= 8; ++decimals) {
    const double scaled = value * std::pow(10, decimals);
    if (std::abs(scaled - std::round(scaled)) < 1e-6) return decimals == 0 ? 0 : std::pow(10, -decimals) / 2;
  }
  return 0;
}

struct Sum {
  long double value = 0;
  double tolerance = 0;  // from the rounding of its terms
  u64 terms = 0;
  u64 positive_terms = 0;
  bool has_negative = false;

  void add(double term) {
    constexpr u64 max_rounded_terms = 10'000;  // beyond that, rounding errors mostly cancel
    if (std::isnan(term)) return;
    value += term;
    positive_terms += term > 0 ? 1 : 0;
    has_negative |= term < 0;
    tolerance += std::abs(term) * 1e-12 + (terms++ < max_rounded_terms ? rounding_of(term) : 0);
  }

  bool matches(double total, bool as_mean = false) const {
    const double count = as_mean ? static_cast<double>(terms) : 1;
    return terms != 0 &&
           (std::isnan(total) || std::abs(value / count - total) <= tolerance / count + rounding_of(total));
  }
  bool matches_several(double total, bool as_mean = false) const {
    return terms > 1 && !std::isnan(total) && matches(total, as_mean);
  }
  // Sums of few, signed or coarsely rounded samples often match by chance.
  bool matches_beyond_chance(double total) const {
    return positive_terms > 2 && !has_negative && std::abs(value - total) < total / 100 && matches(total);
  }
};

u64 size_of(const Values& values) {
  u64 count = 0;
  for (const std::vector<double>& part : values.parts) count += part.size();
  return count;
}

// Adds up all values but the first `top` and the last `bottom`.
Sum sum_without(const Values& values, u64 top, u64 bottom) {
  Sum sum;
  for (const double term :
       values.parts | std::views::join | std::views::take(size_of(values) - bottom) | std::views::drop(top))
    sum.add(term);
  return sum;
}

// Finds the totals above the last row, as a map from their positions among the values to their lines. A
// subtotal sums the rows above it, and a total in the first row sums those below. If one labelled row does
// neither, the label is a category and there are none. The table must have one value per row of data.
std::map<u64, u64> find_subtotals(const Values& values, const Table& table) {
  constexpr u64 max_group_rows = 1000;  // ends the search, which is serial, early in a table without any
  const u64 count = size_of(values);
  std::map<u64, u64> found;
  std::array<Sum, 3> groups;  // nested, from the innermost
  Chunk rows = table.as_one_chunk();
  u64 position = 0;
  u64 group_start = 0;
  bool sums_all = false;  // whether the last total found does
  for (const double value : values.parts | std::views::join) {
    if (position + 1 == count || position - group_start > max_group_rows || !rows.next()) break;
    if (!says_sum(rows.row().fields())) {
      for (Sum& group : groups) group.add(value);
    } else if (position == 0) {
      if (sum_without(values, 1, 0).matches_several(value)) found[0] = rows.line();
      return found;
    } else {
      auto* const group = std::ranges::find_if(groups, [&](const Sum& sum) { return sum.matches(value); });
      if (group == groups.end()) return {};
      sums_all = groups.back().matches(value);
      std::fill(groups.begin(), group + 1, Sum());
      found[position] = rows.line();
      group_start = position;
    }
    ++position;
  }
  // A grand total near the end may head a footer, which count_last_totals() judges as a whole.
  if (sums_all && group_start + max_total_rows >= count &&
      !LastRow(table, values.last_rows.back().first, 0).is_sum)
    found.erase(group_start);
  return found;
}

u64 drop_subtotals(Values& values, const Table& table) {
  const std::map<u64, u64> found = find_subtotals(values, table);
  if (found.empty()) return 0;
  u64 position = 0;
  for (std::vector<double>& part : values.parts)
    std::erase_if(part, [&](double) { return found.contains(position++); });
  for (const u64 line : std::views::values(found))
    std::erase_if(values.last_rows, [&](const auto& last) { return last.first.line == line; });
  return found.size();
}

// How many of the last rows may be a footer of statistics: those labelled as such, and all from a sum or a
// mean that holds.
u64 count_footer_rows(const std::vector<LastRow>& last, const Values& values) {
  u64 count = 0;
  for (u64 i = 0; i < last.size(); ++i) {
    const LastRow& row = last[i];
    const bool continues = count == i && (row.is_labelled() || row.is_other_statistic);
    if (continues ||
        (row.is_labelled() && sum_without(values, 0, i + 1).matches_several(row.value, row.is_mean)))
      count = i + 1;
  }
  return count == last.size() ? 0 : count;
}

u64 count_last_totals(const Values& values, const Table& table, bool told_total) {
  std::vector<LastRow> last;  // from the bottom up
  for (const auto& [text, value] : values.last_rows | std::views::reverse)
    last.emplace_back(table, text, value);
  u64 labelled = 0;
  while (labelled < last.size() && last[labelled].is_labelled() && !table.has_known_name(last[labelled].row))
    ++labelled;
  if (last.size() < 2 || labelled == last.size()) return 0;  // a label on every row is a category

  const Sum above = labelled == 0 ? Sum() : sum_without(values, 0, labelled);
  const auto totals = std::span(last).first(labelled);
  const auto wrong = std::ranges::find_if(
      totals, [&](const LastRow& row) { return !above.matches(row.value, row.is_mean); });
  if (labelled != 0 && wrong == totals.end()) return labelled;
  const u64 footer = table.knows_names() ? 0 : count_footer_rows(last, values);
  if (told_total) return std::max<u64>({1, labelled, footer});

  const auto refuse = [&](const LastRow& last_row, std::string_view why) {
    reject("{}, line {}: {} {}; add --last-row total to leave {} out, or --last-row data", table.name(),
           last_row.row.line(), excerpt(last_row.row.text()), why,
           std::max(labelled, footer) > 1 ? "them" : "it");
  };
  if (footer > labelled)
    refuse(last[footer - 1], footer == 1 ? "may be a statistic of the rows above"
                                         : "and the rows under it may be statistics of the rows above");
  if (labelled != 0) {
    refuse(*wrong, fmt::format("is labelled as a total, but the {} of the rows above is {:.12g}",
                               wrong->is_mean ? "mean" : "sum",
                               static_cast<double>(above.value / (wrong->is_mean ? above.terms : 1))));
  }
  // A last row whose label is blank, unknown or also a known name is suspect only if it holds the sum.
  const std::string_view label = last[0].row.fields()[0];
  const bool blank = label.empty() && !last[1].row.fields()[0].empty() && !last[0].has_text();
  const bool unknown = !blank && !last[0].is_labelled();
  if (unknown && (table.knows_names() || !is_label(label))) return 0;
  const Sum sum = sum_without(values, 0, 1);
  if (unknown ? !sum.matches_beyond_chance(last[0].value) : !sum.matches_several(last[0].value)) return 0;
  if (!blank || !last[1].has_text()) refuse(last[0], "may be the total of the rows above");
  return 1;
}

}  // namespace

bool is_total_label(std::string_view cell) {
  return starts_or_ends_with(cell, sum_words) || starts_or_ends_with(cell, mean_words);
}

u64 drop_totals(Values& values, const Table& table, const Params& params) {
  const std::optional<bool> is_total = given_row_kind(params, "last-row", "total");
  if (is_total == false) return 0;
  const u64 subtotals = table.knows_names() ? 0 : drop_subtotals(values, table);
  const u64 count = count_last_totals(values, table, is_total.has_value());
  for (u64 i = 0; i < count; ++i)
    std::find_if_not(values.parts.rbegin(), values.parts.rend(), std::ranges::empty)->pop_back();
  return subtotals + count;
}

}  // namespace tally::datasets
