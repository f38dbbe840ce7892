#include "variants/portfolio_value/problem/holdings_table.hpp"

#include <numeric>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "variants/portfolio_value/detail/names.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::NumberColumn;

// Without case, blanks, full-width forms or a last full stop.
std::string loosely(const std::string& id) {
  constexpr int zero_width_space = 0x200B;
  constexpr int first_wide = 0xFF01;  // they are in ASCII's order, from '!' on
  std::string loose;
  for (std::string_view rest(id.data(), id.find_last_not_of('.') + 1);
       !(rest = datasets::trim_cell(rest)).empty();) {
    const auto [code, bytes] = datasets::first_character(rest);
    if (code >= first_wide && code - first_wide <= '~' - '!') {
      loose += static_cast<char>(code - first_wide + '!');
    } else if (code != zero_width_space) {
      loose += rest.substr(0, bytes);
    }
    rest.remove_prefix(bytes);
  }
  return datasets::folded(loose);
}

void check_ids_differ(const std::vector<std::string>& ids, const std::string& file_name) {
  const auto is_number = [](const std::string& id) { return std::ranges::all_of(id, datasets::is_digit); };
  if (std::ranges::all_of(ids, is_number)) return;
  datasets::Distinct loose_ids;
  for (u64 i = 0; i < ids.size(); ++i) {
    if (const u64 first = loose_ids.number_of(loosely(ids[i])); first != i) {
      throw InputError(fmt::format("{}: {} and {} may be one portfolio; spell them alike, or add --exact-ids",
                                   file_name, excerpt(ids[first]), excerpt(ids[i])));
    }
  }
}

// Empty, or dashes. Any other gap says that a quantity is unknown, and not that there is none.
bool is_no_quantity(std::string_view cell) {
  const auto take = [&](std::string_view dash) { return datasets::take_prefix(cell, dash); };
  while (std::ranges::any_of(std::array{"-", " ", "\u2012", "\u2013", "\u2014", "\u2015", "\u2212"}, take))
    continue;
  return cell.empty();
}

}  // namespace

HoldingsTable::HoldingsTable(datasets::Table& table, const PricesTable& prices, const Params& params)
    : parts_(table.stretches()) {
  table.know_names([&prices](std::string_view cell) { return prices.has(name_of(cell)); });
  NumberColumn weights(table, weight_column, datasets::says_percent(table.heading_and_units(weight_column)));
  NumberColumn::read_table(
      table, {&weights}, datasets::given_decimal_mark(params),
      [&](datasets::Stretch& rows) { read_rows(rows, weights, table.has(portfolio_column), prices); });
  datasets::Values values = std::move(weights).values();
  const u64 totals = datasets::drop_totals(values, table, params);
  for (u64 i = 0; i < totals; ++i) drop_last_position();
  weights_ = std::move(values.parts);
  number_portfolios();

  u64 no_quantity = 0;
  holds_shares_ = datasets::comparable(table.heading(weight_column)).find("weight") == std::string::npos;
  for (const Part& part : parts_) {
    no_quantity += part.no_quantity;
    holds_shares_ = holds_shares_ && !part.has_percentage;
  }
  table.report({{no_quantity, "with no quantity"}, {totals, "of totals"}});
  if (ids_.empty()) {
    throw InputError(fmt::format("{} holds no positions: no row has a number under {}; see --weight-column",
                                 table.name(), table.label(weight_column)));
  }
  if (ids_.size() > 1 && std::ranges::any_of(ids_, &std::string::empty)) {
    throw InputError(fmt::format(
        "{}: the portfolio is blank, and in other rows it is not; fill it in, or add --portfolio-column '' "
        "for one portfolio",
        table.where(std::ranges::find_if(parts_, &Part::blank_id_line)->blank_id_line, portfolio_column)));
  }
  if (!params.contains("exact-ids")) check_ids_differ(ids_, table.name());
}

void HoldingsTable::read_rows(datasets::Stretch& rows, NumberColumn& weights, bool has_ids,
                              const PricesTable& prices) {
  Part part;
  part.names.reserve(rows.lines());
  datasets::Distinct ids;
  std::string_view run_id;
  u64 run_word = 0;
  std::vector<u64> seen;  // a cache of short names, so that a table in small letters needs few lookups
  const auto was_just_seen = [&](std::string_view name) {
    constexpr int bits = 13;
    seen.resize(1 << bits);
    const u64 word = rows.word_of(name);
    return name.size() <= sizeof(word) &&
           std::exchange(seen[Name<1>{{word}}.hash() >> (64 - bits)], word) == word;
  };
  while (rows.next()) {
    const std::string_view name = rows.cell(name_column);
    const NumberColumn::Added added = weights.read(rows);
    if (added == NumberColumn::Added::nothing) {
      const std::string_view cell = rows.cell(weight_column);
      const bool unknown = datasets::is_gap(cell) || datasets::is_error(cell);
      if (!is_no_quantity(cell) && (!unknown || prices.has(name_of(name)))) weights.refuse(rows);
      ++part.no_quantity;
      continue;
    }
    part.has_percentage |= added == NumberColumn::Added::percentage;
    if (!part.names.read(rows, name_column) && !was_just_seen(name) &&
        !prices.has(part.names.text(part.names.size() - 1))) {
      if (!datasets::is_utf8(name) || (!datasets::is_ascii(name) && !prices.is_utf8())) {
        rows.refuse(name_column, fmt::format("{} has no price, and {} is not UTF-8; {}", excerpt(name),
                                             datasets::is_utf8(name) ? "the table of prices" : "the file",
                                             datasets::name_the_encoding));
      }
      part.unpriced.number_of(name);
    }
    const std::string_view id = has_ids ? rows.cell(portfolio_column) : std::string_view();
    const u64 word = has_ids ? rows.word_of(id) : 0;
    if (part.runs.empty() || word != run_word ||
        (std::max(id.size(), run_id.size()) > sizeof(word) && id != run_id)) {
      part.runs.push_back({static_cast<u32>(ids.number_of(id)), 0});
      run_id = ids[part.runs.back().share];
      run_word = word;
      if (id.empty() && part.blank_id_line == 0) part.blank_id_line = rows.line();
    }
    ++part.runs.back().rows;
  }
  part.shares.resize(ids.size());
  for (const Run& run : part.runs) part.shares[run.share].rows += run.rows;
  part.ids = std::move(ids).texts();
  for (std::string& id : part.ids) id = datasets::composed(id);
  parts_[rows.index()] = std::move(part);
}

// A share that loses its last row was the last to appear.
void HoldingsTable::drop_last_position() {
  Part& part =
      *std::find_if(parts_.rbegin(), parts_.rend(), [](const Part& one) { return !one.runs.empty(); });
  part.names.pop_back();
  if (--part.shares[part.runs.back().share].rows == 0) {
    part.shares.pop_back();
    part.ids.pop_back();
  }
  if (--part.runs.back().rows == 0) part.runs.pop_back();
}

std::optional<std::string_view> HoldingsTable::find_name(
    const std::function<bool(std::string_view)>& test) const {
  std::vector<std::optional<std::string_view>> found(parts_.size());
  parallel_for(parts_.size(), 1, [&](u64 p, u64) {
    const NameColumn& names = parts_[p].names;
    for (u64 i = 0; i < names.size() && !found[p]; ++i) {
      if (test(names.text(i))) found[p] = names.text(i);
    }
  });
  const auto first = std::ranges::find_if(found, [](const auto& name) { return name.has_value(); });
  return first == found.end() ? std::nullopt : *first;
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

  Labels labels{{std::move(ids_)}};
  for (const Part& part : parts_) {
    for (u64 i = 0; i < part.unpriced.size(); ++i)
      labels.spellings.try_emplace(name_of(part.unpriced[i]), datasets::composed(part.unpriced[i]));
  }

  const u32 words = data.setup.name_words;
  const Span<u64> names = data.storage.allocate<u64>(offsets[labels.size()] * words);
  const Span<double> weights = data.storage.allocate<double>(offsets[labels.size()]);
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
  data.labels = std::make_shared<const Labels>(std::move(labels));
}

}  // namespace tally::portfolio_value
