#include "datasets/tables/summary_label.hpp"

#include <fmt/ranges.h>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/column_match.hpp"

namespace tally::datasets {
namespace {

// In the order of Statistic.
const std::vector<Words> statistic_words = {
    words_of("total totals subtotal sum summe zwischensumme gesamt insgesamt gesamtsumme ergebnis "
             "gesamtergebnis totaal eindtotaal totale totalt totaux somme suma итог итого всего "
             "合計 合计 总计 総計 小計 小计 集計"),
    words_of("mean average avg mittelwert gesamtmittelwert durchschnitt moyenne promedio среднее 平均"),
    words_of("all overall result"),
    words_of("count n anzahl gesamtanzahl"),
    words_of("min minimum"),
    words_of("max maximum"),
    words_of("sd std stdev stdevp stddev stddevp standarddeviation var varp variance"),
    words_of("median range product")};
const Words also_names = words_of("n min max sd var result product");
const Words start_no_label = words_of("n all result range product");  // as in "N/A" or "Product 7"

std::optional<SummaryLabel> label_in(std::string_view cell, Rows::Fields cells, bool leads) {
  constexpr std::size_t max_bytes = 64;  // anything longer is a remark
  // A shortcut for numbers and dates: no byte up to '9' is a letter.
  if (cell.size() > max_bytes || std::ranges::all_of(cell, [](u8 byte) { return byte <= '9'; })) return {};
  const Words words = words_of(cell);
  if (words.empty() || cell == "ALL") return {};  // a ticker
  std::string name = fmt::to_string(fmt::join(words, ""));
  const std::string last_two = (words.size() > 1 ? words.end()[-2] : "") + words.back();  // as in "StdDev"
  for (std::size_t i = 0; i < statistic_words.size(); ++i) {
    const auto says = [&](const std::string& word) { return is_among(word, statistic_words[i]); };
    const auto statistic = static_cast<Statistic>(i);
    const bool starts = says(words.front()) && !is_among(words.front(), start_no_label);
    if (!starts && !says(words.back()) && !says(last_two)) continue;
    const bool alone = says(name);
    const bool is_plain = statistic == Statistic::mean || (alone && !is_among(name, also_names));
    const bool only_text = std::ranges::count_if(cells, is_text) == 1;  // else "average" may be a rating
    const bool firm = statistic == Statistic::sum || words.front() == "grand" ||
                      (is_plain && leads && only_text && statistic <= Statistic::any);
    const auto claim = firm                               ? SummaryLabel::firm
                       : is_plain && (leads || only_text) ? SummaryLabel::if_last
                                                          : SummaryLabel::weak;
    return SummaryLabel{statistic, claim, alone, std::move(name)};
  }
  return {};
}

}  // namespace

std::optional<SummaryLabel> summary_label_of(Rows::Fields cells) {
  std::optional<SummaryLabel> best;
  for (bool leads = true; const std::string_view cell : cells) {
    std::optional<SummaryLabel> label = label_in(cell, cells, leads);
    if (label && (!best || std::pair(label->claim, label->alone) > std::pair(best->claim, best->alone)))
      best = std::move(label);
    leads = leads && cell.empty();
  }
  return best;
}

}  // namespace tally::datasets
