#include "datasets/tables/summary_label.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/cells.hpp"
#include "datasets/tables/column_match.hpp"

namespace tally::datasets {
namespace {

using enum Statistic;

const std::array<Words, static_cast<std::size_t>(none)> statistic_words = {
    words_of("total totals subtotal sum summe zwischensumme gesamt insgesamt gesamtsumme ergebnis "
             "gesamtergebnis totaal eindtotaal totale totalt totaux somme suma summa celkem razem toplam "
             "yhteensä összesen итог итого всего 合計 合计 总计 总和 総計 小計 小计 集計 합계"),
    words_of("mean average avg mittelwert gesamtmittelwert durchschnitt moyenne promedio среднее 平均"),
    words_of("all overall result"),
    words_of("count n anzahl gesamtanzahl"),
    words_of("min minimum"),
    words_of("max maximum"),
    words_of("sd std stdev stdevp stddev stddevp standarddeviation var varp variance median range product")};
const Words also_names = words_of("n min max sd var result product");
const Words start_no_label = words_of("n result range product");  // as in "N/A" or "Product 7"

}  // namespace

SummaryLabel label_of(Rows::Fields cells) {
  constexpr std::size_t max_bytes = 64;  // anything longer is a remark
  SummaryLabel best;
  for (const std::string_view cell : cells) {
    if (cell.size() > max_bytes || !has_letter(cell) || cell == "ALL") continue;  // ALL is a ticker
    const bool abbreviated = cell == "Σ" || cell == "Tot.";  // in another case or place, these are names
    const Words words = words_of(abbreviated ? "total" : cell);
    const std::string name = fmt::to_string(fmt::join(words, ""));
    for (std::size_t i = 0; i < statistic_words.size() && !words.empty(); ++i) {
      const auto statistic = static_cast<Statistic>(i);
      const auto says = [&](const std::string& word) { return is_among(word, statistic_words[i]); };
      const bool ends = says(words.back()) || (words.size() > 1 && says(words.end()[-2] + words.back()));
      if (!ends && (!says(words[0]) || is_among(words[0], start_no_label))) continue;
      const bool grand = words[0] == "grand" && ends;
      const bool plain =
          statistic == mean || words[0] == "all" || (says(name) && !is_among(name, also_names));
      // Beside other text, or after its number, "average" may be a rating.
      const bool names_row =
          std::ranges::count_if(cells, is_text) == 1 && (statistic != mean || cell == cells[0]);
      const SummaryLabel label{statistic == sum || grand || (plain && names_row), says(name) || grand,
                               statistic, name};
      if (best.statistic == none || std::tie(label.firm, label.alone) > std::tie(best.firm, best.alone))
        best = label;
      break;
    }
  }
  return best;
}

}  // namespace tally::datasets
