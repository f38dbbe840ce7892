#include "datasets/tables/totals.hpp"

#include <fmt/format.h>

#include <cmath>

#include "datasets/tables/cells.hpp"
#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

const Words sum_words = {"total",     "totals",      "subtotal",       "sum",       "summe", "gesamt",
                         "totaal",    "totale",      "totalt",         "somme",     "suma",  "итого",
                         "всего",     "合計",        "合计",           "总计",      "総計",  "totaux",
                         "insgesamt", "gesamtsumme", "gesamtergebnis", "eindtotaal"};
const Words mean_words = {"mean", "average", "avg"};

bool has_label(std::string_view cell, const Words& labels) {
  constexpr std::size_t longest = 64;  // anything longer is a remark
  const Words words = cell.size() > longest ? Words() : words_of(cell);
  return !words.empty() &&
         std::ranges::count(labels, words.front()) + std::ranges::count(labels, words.back()) != 0;
}

bool is_text(std::string_view cell) { return !is_gap(cell) && !is_number(cell); }

bool says_sum(Rows::Fields cells) {
  return std::ranges::any_of(cells, [](std::string_view cell) { return has_label(cell, sum_words); });
}

// Beside other text, "average" is a rating.
bool says_mean(Rows::Fields cells) {
  return std::ranges::count_if(cells, is_text) == 1 &&
         has_label(*std::ranges::find_if(cells, is_text), mean_words);
}

// Half of its last decimal. A whole number is taken as exact.
double rounding_of(double value) {
  for (int decimals = 0; decimals <= 8; ++decimals) {
    const double scaled = value * std::pow(10, decimals);
    if (std::abs(scaled - std::round(scaled)) < 1e-6) return decimals == 0 ? 0 : std::pow(10, -decimals) / 2;
  }
  return 0;
}

struct Sum {
  long double value = 0;
  double slack = 0;  // from the rounding of its terms
  u64 terms = 0;
  u64 positive = 0;
  bool has_negative = false;

  bool gives(double total, bool as_mean) const {
    const double count = as_mean ? static_cast<double>(terms) : 1;
    return terms != 0 &&
           (std::isnan(total) || std::abs(value / count - total) <= slack / count + rounding_of(total));
  }
};

// Takes `count` values off the end, and gives them with the last first.
std::vector<double> take_last(Values& values, u64 count) {
  std::vector<double> last;
  for (auto part = values.parts.rbegin(); last.size() < count; ++part) {
    for (; last.size() < count && !part->empty(); part->pop_back()) last.push_back(part->back());
  }
  return last;
}

// The last is number 0.
double value_from_end(const Values& values, u64 number) {
  auto part = values.parts.rbegin();
  for (; number >= part->size(); ++part) number -= part->size();
  return (*part)[part->size() - 1 - number];
}

// Of all but the last few.
Sum sum_of(const Values& values, u64 but) {
  u64 left = 0;
  for (const std::vector<double>& part : values.parts) left += part.size();
  left -= but;
  Sum sum;
  constexpr u64 most_rounded = 10'000;  // beyond them, errors cancel faster than they add up
  for (const std::vector<double>& part : values.parts) {
    for (auto value = part.begin(); value != part.end() && left != 0; ++value, --left) {
      if (std::isnan(*value)) continue;
      sum.value += *value;
      sum.positive += *value > 0 ? 1 : 0;
      sum.has_negative |= *value < 0;
      sum.slack += std::abs(*value) * 1e-12 + (sum.terms++ < most_rounded ? rounding_of(*value) : 0);
    }
  }
  return sum;
}

}  // namespace

OptionSpec last_row_option() {
  return {"last-row", "total|data", "What a last row that looks like a total is, where that is in doubt"};
}

bool is_total(std::string_view cell) { return has_label(cell, sum_words) || has_label(cell, mean_words); }

u64 drop_totals(Values& values, const Table& table, const Params& params) {
  const std::string* const given = text_param(params, last_row_option().name);
  if (given != nullptr && *given != "total" && *given != "data")
    throw InputError("--last-row takes total or data, not " + excerpt(*given));
  const u64 rows = std::min(values.last_rows.size(), most_totals + 1);
  if ((given != nullptr && *given == "data") || rows < 2) return 0;

  const auto from_end = [&](u64 i) {
    const RowText& last = values.last_rows.rbegin()[static_cast<i64>(i)];
    Rows row(last.text, table.header().rows.separator(), last.line);
    row.next();
    return row;
  };
  const auto labels_of = [&](const Rows& row) {
    const Rows::Fields name = row.fields().subspan(*table.header().places.front(), 1);
    return table.knows_names() && !is_gap(name[0]) ? name : row.fields();
  };
  const auto is_labelled = [&](const Rows& row) {
    return says_sum(labels_of(row)) || says_mean(labels_of(row));
  };
  u64 labelled = 0;
  while (labelled < rows && is_labelled(from_end(labelled)) && !table.knows(from_end(labelled))) ++labelled;
  if (labelled == rows) return 0;  // it is a word that every row has
  const u64 count = std::max<u64>(1, labelled);

  const auto refuse = [&](const Rows& row, std::string_view why) {
    throw InputError(
        fmt::format("{}, line {}: {} {}; add --last-row total to leave it out, or --last-row data",
                    table.name(), row.line(), excerpt(row.text()), why));
  };
  // Unless the last row is labelled, only being the sum makes a row suspect: a total with other figures under
  // it, or a last row whose label is blank, unknown or also a known name.
  const auto is_sum = [&](u64 i, bool may_be_chance) {
    const Sum sum = sum_of(values, i + 1);
    const double total = value_from_end(values, i);
    // Sums of few, signed or coarsely rounded samples often match by chance.
    const bool telling = sum.positive > 2 && !sum.has_negative && std::abs(sum.value - total) < total / 100;
    return (may_be_chance ? telling : sum.terms > 1 && !std::isnan(total)) && sum.gives(total, false);
  };
  for (u64 i = 1; labelled == 0 && i < rows && !table.knows_names(); ++i) {
    const Rows row = from_end(i);
    if (!says_sum(row.fields()) || !is_sum(i, false)) continue;
    if (given != nullptr) return take_last(values, i + 1).size();
    refuse(row, "is a total, and the rows under it may be no samples either");
  }
  if (given != nullptr) return take_last(values, count).size();
  if (labelled == 0) {
    const Rows last = from_end(0);
    const Rows above = from_end(1);
    const bool blank = last.fields()[0].empty() && !above.fields()[0].empty() &&
                       std::ranges::none_of(last.fields(), is_text);
    const bool unknown = !blank && !is_labelled(last);
    if ((unknown && (table.knows_names() || !is_words(last.fields()[0]))) || !is_sum(0, unknown)) return 0;
    if (!blank || std::ranges::none_of(above.fields(), is_text))
      refuse(last, "may be the total of the rows above");
  }
  const Sum sum = sum_of(values, count);
  for (u64 i = 0; const double total : take_last(values, count)) {
    const Rows row = from_end(i++);
    const bool as_mean = says_mean(labels_of(row));
    if (!sum.gives(total, as_mean)) {
      refuse(row, fmt::format("is labelled as a total, but the {} of the rows above is {:.12g}",
                              as_mean ? "mean" : "sum",
                              static_cast<double>(sum.value / (as_mean ? sum.terms : 1))));
    }
  }
  return count;
}

}  // namespace tally::datasets
