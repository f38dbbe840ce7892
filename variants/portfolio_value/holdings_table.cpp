#include "variants/portfolio_value/holdings_table.hpp"

#include <numeric>

#include <array>

#include "datasets/cells.hpp"
#include "datasets/distinct.hpp"
#include "datasets/number_column.hpp"
#include "harness/api/parallel.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::NumberColumn;

// In upper case, and without blanks or a last full stop.
std::string fold(const std::string& id) {
  constexpr std::array<std::string_view, 6> blanks = {" ", "\t", "\u00A0", "\u202F", "\u3000", "\u200B"};
  std::string folded;
  for (std::string_view rest(id.data(), id.find_last_not_of('.') + 1); !rest.empty();) {
    if (std::ranges::any_of(blanks,
                            [&](std::string_view blank) { return datasets::take_prefix(rest, blank); }))
      continue;
    folded += datasets::ascii_upper(rest.front());
    rest.remove_prefix(1);
  }
  return folded;
}

// Ids match exactly, which is not always what the file's author meant.
void warn_of_split_portfolios(const std::vector<std::string>& ids, const std::string& file_name) {
  if (ids.size() > 1 && std::ranges::any_of(ids, &std::string::empty))
    warn(file_name + ": rows with an empty portfolio make one of their own, and do not join the one above");
  if (std::ranges::equal(ids, ids, {}, fold)) return;
  datasets::Distinct folded_ids;
  for (u64 i = 0; i < ids.size(); ++i) {
    if (const u64 first = folded_ids.number_of(fold(ids[i])); first != i) {
      return warn(fmt::format("{}: {} and {} are two portfolios; spell them alike if they are one", file_name,
                              excerpt(ids[first]), excerpt(ids[i])));
    }
  }
}

}  // namespace

HoldingsTable::HoldingsTable(datasets::Table table, char decimal_mark) : parts_(table.stretches()) {
  NumberColumn weights(table, weight_column);
  const bool has_ids = table.has(portfolio_column);
  NumberColumn::read_table(table, {&weights}, decimal_mark, [&](datasets::Stretch& rows) {
    Part part;
    part.names.reserve(rows.lines());
    datasets::Distinct ids;
    std::string_view run_id;
    u64 run_word = 0;
    while (rows.next()) {
      part.names.read(rows, name_column);
      weights.read(rows);
      const std::string_view id = has_ids ? rows.cell(portfolio_column) : std::string_view();
      const u64 word = has_ids ? rows.word_of(id) : 0;
      if (part.runs.empty() || word != run_word ||
          (std::max(id.size(), run_id.size()) > sizeof(word) && id != run_id)) {
        part.runs.push_back({static_cast<u32>(ids.number_of(id)), 0});
        run_id = ids[part.runs.back().share];
        run_word = word;
      }
      ++part.runs.back().rows;
    }
    part.shares.resize(ids.size());
    for (const Run& run : part.runs) part.shares[run.share].rows += run.rows;
    part.ids = std::move(ids).texts();
    parts_[rows.index()] = std::move(part);
  });
  weights_ = std::move(weights).values();
  number_portfolios();

  table.report();
  if (ids_.empty()) warn(table.name() + " holds no positions");
  if (ids_.empty() && !has_ids) ids_.emplace_back();
  warn_of_split_portfolios(ids_, table.name());
}

// Only one thread can number new ids in order of first appearance, but all can look up those that are
// known. So they do that first, for twice as many parts each round.
void HoldingsTable::number_portfolios() {
  constexpr u64 unknown = ~u64{0};
  datasets::Distinct ids;
  for (u64 first = 0; first < parts_.size(); first = 2 * first + 1) {
    const std::span round = std::span(parts_).subspan(first, std::min(first + 1, parts_.size() - first));
    parallel_for(round.size(), 1, [&](u64 p, u64) {
      Part& part = round[p];
      for (u64 i = 0; i < part.ids.size(); ++i)
        part.shares[i].portfolio = ids.find(part.ids[i]).value_or(unknown);
    });
    for (Part& part : round) {
      for (u64 i = 0; i < part.ids.size(); ++i) {
        if (part.shares[i].portfolio == unknown) part.shares[i].portfolio = ids.number_of(part.ids[i]);
      }
      part.ids = std::vector<std::string>();
    }
  }
  ids_ = std::move(ids).texts();
}

u32 HoldingsTable::name_words() const {
  u32 words = 1;
  for (const Part& part : parts_) words = std::max(words, part.names.words());
  return words;
}

// A counting sort by portfolio, which keeps each one's positions in the file's order.
void HoldingsTable::move_to(Data& data) && {
  const Span<u64> offsets = data.storage.allocate<u64>(ids_.size() + 1);
  std::ranges::fill(offsets, 0);
  std::vector<std::vector<u64>> rows_above(parts_.size());  // each share, in its portfolio
  for (u64 p = 0; p < parts_.size(); ++p) {
    rows_above[p].reserve(parts_[p].shares.size());
    for (const Share& share : parts_[p].shares) {
      u64& rows = offsets[share.portfolio + 1];
      rows_above[p].push_back(std::exchange(rows, rows + share.rows));
    }
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  const u32 words = data.setup.name_words;
  const Span<u64> names = data.storage.allocate<u64>(offsets[ids_.size()] * words);
  const Span<double> weights = data.storage.allocate<double>(offsets[ids_.size()]);
  parallel_for(parts_.size(), 1, [&](u64 p, u64) {
    const Part part = std::move(parts_[p]);  // so that the threads share the freeing too
    const std::vector<double> part_weights = std::move(weights_[p]);
    u64 row = 0;
    for (const auto [share, rows] : part.runs) {
      const u64 position = offsets[part.shares[share].portfolio] + rows_above[p][share];
      part.names.copy(row, rows, &names[position * words], words);
      std::copy_n(&part_weights[row], rows, &weights[position]);
      rows_above[p][share] += rows;
      row += rows;
    }
  });
  data.input = {names, weights, offsets};
  data.labels = std::make_shared<const std::vector<std::string>>(std::move(ids_));
}

}  // namespace tally::portfolio_value
