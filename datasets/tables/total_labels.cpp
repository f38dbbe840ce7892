#include "datasets/tables/total_labels.hpp"

#include "datasets/tables/cells.hpp"
#include "datasets/tables/column_match.hpp"

namespace tally::datasets {
namespace {

const Words sum_words = {"total",          "totals", "subtotal",   "sum",         "summe",
                         "zwischensumme",  "gesamt", "insgesamt",  "gesamtsumme", "ergebnis",
                         "gesamtergebnis", "totaal", "eindtotaal", "totale",      "totalt",
                         "totaux",         "somme",  "suma",       "итог",        "итого",
                         "всего",          "合計",   "合计",       "总计",        "総計",
                         "小計",           "小计",   "集計"};
const Words mean_words = {"mean",    "average",  "avg",     "mittelwert", "durchschnitt",
                          "moyenne", "promedio", "среднее", "平均"};
const Words other_statistics = {"count",   "n",     "min",    "minimum",          "max",
                                "maximum", "range", "median", "variance",         "sd",
                                "std",     "stdev", "stddev", "standarddeviation"};

Words words_of_label(std::string_view cell) {
  constexpr std::size_t max_bytes = 64;  // anything longer is a remark
  // A shortcut for numbers and dates: no byte up to '9' is a letter.
  const bool has_no_letter = std::ranges::all_of(cell, [](u8 byte) { return byte <= '9'; });
  return cell.size() > max_bytes || has_no_letter ? Words() : words_of(cell);
}

bool starts_or_ends_with(std::string_view cell, const Words& labels) {
  const Words words = words_of_label(cell);
  return !words.empty() && (is_among(words.front(), labels) || is_among(words.back(), labels));
}

}  // namespace

bool is_total_label(std::string_view cell) {
  return starts_or_ends_with(cell, sum_words) || starts_or_ends_with(cell, mean_words);
}

TotalLabel total_label_of(Rows::Fields cells) {
  const auto says = [&](const Words& labels) {
    return std::ranges::any_of(cells,
                               [&](std::string_view cell) { return starts_or_ends_with(cell, labels); });
  };
  if (says(sum_words)) return TotalLabel::sum;
  // Beside other text, "average" is a rating.
  return says(mean_words) && std::ranges::count_if(cells, is_text) == 1 ? TotalLabel::mean : TotalLabel::none;
}

bool may_be_rating(TotalLabel label, const Rows& row) {
  return label == TotalLabel::mean && !is_total_label(row.first_filled());
}

std::string statistic_named(std::string_view cell) {
  std::string name;
  for (const std::string& word : words_of_label(cell)) name += word;
  return is_among(name, sum_words) || is_among(name, mean_words) || is_among(name, other_statistics) ? name
                                                                                                     : "";
}

}  // namespace tally::datasets
