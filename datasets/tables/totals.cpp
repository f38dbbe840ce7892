#include "datasets/tables/totals.hpp"

#include <cmath>
#include <ranges>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/options.hpp"

namespace tally::datasets {
namespace {

const Words sum_words = {"total",     "totals",      "subtotal",       "sum",       "summe", "gesamt",
                         "totaal",    "totale",      "totalt",         "somme",     "suma",  "итого",
                         "всего",     "合計",        "合计",           "总计",      "総計",  "totaux",
                         "insgesamt", "gesamtsumme", "gesamtergebnis", "eindtotaal"};
const Words mean_words = {"mean", "average", "avg"};

bool starts_or_ends_with(std::string_view cell, const Words& labels) {
  constexpr std::size_t max_bytes = 64;  // anything longer is a remark
  const Words words = cell.size() > max_bytes ? Words() : words_of(cell);
  return !words.empty() && (is_among(words.front(), labels) || is_among(words.back(), labels));
}

bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

// One of the last rows of a table.
struct LastRow {
  Rows row;
  double value;
  bool says_sum;
  bool says_mean;

  LastRow(const Table& table, RowText text, double number)
      : row(first_of({text.text, table.header().body.separator(), text.line})), value(number) {
    // In a table with names, only the name can be the label.
    const Rows::Fields name = row.fields().subspan(*table.header().positions.front(), 1);
    const Rows::Fields cells = table.knows_names() && !is_missing(name[0]) ? name : row.fields();
    says_sum = std::ranges::any_of(cells, [](auto cell) { return starts_or_ends_with(cell, sum_words); });
    // Beside other text, "average" is a rating.
    says_mean = std::ranges::count_if(cells, is_text) == 1 &&
                starts_or_ends_with(*std::ranges::find_if(cells, is_text), mean_words);
  }

  bool is_labelled() const { return says_sum || says_mean; }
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

  // Adds up all values but the last `skipped`.
  Sum(const Values& values, u64 skipped) {
    constexpr u64 max_rounded_terms = 10'000;  // beyond that, rounding errors mostly cancel
    u64 count = 0;
    for (const std::vector<double>& part : values.parts) count += part.size();
    for (const double term : values.parts | std::views::join | std::views::take(count - skipped)) {
      if (std::isnan(term)) continue;
      value += term;
      positive_terms += term > 0 ? 1 : 0;
      has_negative |= term < 0;
      tolerance += std::abs(term) * 1e-12 + (terms++ < max_rounded_terms ? rounding_of(term) : 0);
    }
  }

  bool matches(double total, bool as_mean = false) const {
    const double count = as_mean ? static_cast<double>(terms) : 1;
    return terms != 0 &&
           (std::isnan(total) || std::abs(value / count - total) <= tolerance / count + rounding_of(total));
  }
  bool is_sum_of_several(double total) const { return terms > 1 && !std::isnan(total) && matches(total); }
  // Sums of few, signed or coarsely rounded samples often match by chance.
  bool matches_beyond_chance(double total) const {
    return positive_terms > 2 && !has_negative && std::abs(value - total) < total / 100 && matches(total);
  }
};

u64 count_totals(const Values& values, const Table& table, bool told_total) {
  std::vector<LastRow> last;  // from the bottom up
  for (const auto& [text, value] :
       values.last_rows | std::views::reverse | std::views::take(max_total_rows + 1))
    last.emplace_back(table, text, value);
  u64 labelled = 0;
  while (labelled < last.size() && last[labelled].is_labelled() && !table.has_known_name(last[labelled].row))
    ++labelled;
  if (last.size() < 2 || labelled == last.size()) return 0;  // a label on every row is a category
  const u64 count = std::max<u64>(1, labelled);

  const auto refuse = [&](const Rows& row, std::string_view why) {
    reject("{}, line {}: {} {}; add --last-row total to leave it out, or --last-row data", table.name(),
           row.line(), excerpt(row.text()), why);
  };
  // A total may have other figures under it, such as a count.
  for (u64 i = 1; labelled == 0 && i < last.size() && !table.knows_names(); ++i) {
    if (!last[i].says_sum || !Sum(values, i + 1).is_sum_of_several(last[i].value)) continue;
    if (told_total) return i + 1;
    refuse(last[i].row, "is a total, and the rows under it may be no samples either");
  }
  if (told_total) return count;
  // A last row whose label is blank, unknown or also a known name is suspect only if it holds the sum.
  if (labelled == 0) {
    const std::string_view label = last[0].row.fields()[0];
    const bool blank = label.empty() && !last[1].row.fields()[0].empty() && !last[0].has_text();
    const bool unknown = !blank && !last[0].is_labelled();
    if (unknown && (table.knows_names() || !is_label(label))) return 0;
    const Sum sum(values, 1);
    if (unknown ? !sum.matches_beyond_chance(last[0].value) : !sum.is_sum_of_several(last[0].value)) return 0;
    if (!blank || !last[1].has_text()) refuse(last[0].row, "may be the total of the rows above");
    return 1;
  }
  const Sum sum(values, count);
  for (const auto& [row, value, says_sum, as_mean] : std::span(last).first(count)) {
    if (sum.matches(value, as_mean)) continue;
    refuse(row,
           fmt::format("is labelled as a total, but the {} of the rows above is {:.12g}",
                       as_mean ? "mean" : "sum", static_cast<double>(sum.value / (as_mean ? sum.terms : 1))));
  }
  return count;
}

}  // namespace

bool is_total_label(std::string_view cell) {
  return starts_or_ends_with(cell, sum_words) || starts_or_ends_with(cell, mean_words);
}

u64 drop_totals(Values& values, const Table& table, const Params& params) {
  const std::optional<bool> is_total = given_row_kind(params, "last-row", "total");
  const u64 count = is_total.value_or(true) ? count_totals(values, table, is_total.has_value()) : 0;
  for (u64 i = 0; i < count; ++i)
    std::find_if_not(values.parts.rbegin(), values.parts.rend(), std::ranges::empty)->pop_back();
  return count;
}

}  // namespace tally::datasets
