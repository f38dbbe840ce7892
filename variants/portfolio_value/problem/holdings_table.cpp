#include "variants/portfolio_value/problem/holdings_table.hpp"

#include <numeric>

#include "datasets/formats/unicode.hpp"
#include "datasets/tables/options.hpp"
#include "harness/api/parallel.hpp"
#include "variants/portfolio_value/detail/names.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::NumberColumn;
using datasets::reject;

// Removes differences of case, blanks, full-width forms, invisible characters and trailing full stops.
std::string loose_form(std::string_view id) {
  std::string loose = datasets::loosely_folded(id);
  std::erase_if(loose, [](char c) { return c == ' ' || c == '\t' || datasets::is_line_end(c); });
  return loose.substr(0, loose.find_last_not_of('.') + 1);
}

void check_ids_differ(const std::vector<std::string>& ids, const std::string& file_name) {
  if (std::ranges::all_of(ids, datasets::all_digits)) return;
  datasets::StringIndex loose_ids;
  for (u64 i = 0; i < ids.size(); ++i) {
    if (const u64 first = loose_ids.intern(loose_form(ids[i])); first != i) {
      reject("{}: {} and {} may be one portfolio; spell them alike, or add --exact-ids", file_name,
             excerpt(ids[first]), excerpt(ids[i]));
    }
  }
}

// An empty cell or dashes mean no position. Any other missing value means that the quantity is unknown.
bool is_no_quantity(std::string_view cell) {
  const auto take = [&](std::string_view dash) { return datasets::take_prefix(cell, dash); };
  while (std::ranges::any_of(std::array{"-", " ", "\u2012", "\u2013", "\u2014", "\u2015", "\u2212"}, take))
    continue;
  return cell.empty();
}

}  // namespace

HoldingsTable::HoldingsTable(datasets::Table& table, const PricesTable& prices, const Params& params)
    : parts_(table.chunk_count()) {
  table.set_known_names([&prices](std::string_view cell) { return prices.has(normalized_name(cell)); });
  NumberColumn weights(table, weight_column,
                       datasets::mentions_percent(table.heading_and_units(weight_column)));
  table.read([&](datasets::Chunk& chunk) { read_rows(chunk, weights, table.has(portfolio_column), prices); });
  datasets::Values values =
      std::move(weights).values(datasets::given_decimal_mark(params), prices.has_decimal_commas());
  const u64 totals = datasets::drop_totals({&values, 1}, table, params);
  for (u64 i = 0; i < totals; ++i) drop_last_position();
  weights_ = std::move(values.parts);
  number_portfolios();

  u64 no_quantity = 0;
  holds_shares_ = !datasets::contains(datasets::normalized(table.heading(weight_column)), "weight");
  for (const Part& part : parts_) {
    no_quantity += part.no_quantity;
    name_words_ = std::max(name_words_, part.names.words());
    holds_shares_ = holds_shares_ && !part.has_percentage;
  }
  table.report({{no_quantity, "with no quantity"}, {totals, "of totals"}});
  if (ids_.empty()) {
    reject("{} holds no positions: no row has a number under {}; see --weight-column", table.name(),
           table.label(weight_column));
  }
  if (ids_.size() > 1 && std::ranges::any_of(ids_, &std::string::empty)) {
    reject(
        "{}: the portfolio is blank, and in other rows it is not; fill it in, or add --portfolio-column '' "
        "for one portfolio",
        table.where(std::ranges::find_if(parts_, &Part::blank_id_line)->blank_id_line, portfolio_column));
  }
  if (!params.contains("exact-ids")) check_ids_differ(ids_, table.name());
}

void HoldingsTable::read_rows(datasets::Chunk& chunk, NumberColumn& weights, bool has_ids,
                              const PricesTable& prices) {
  weights.start(chunk);
  Part part;
  part.names.reserve(chunk.lines());
  datasets::StringIndex ids;
  std::string_view run_id;
  u64 run_word = 0;
  // A direct-mapped cache of short names, so that a table in lower case needs few lookups.
  std::vector<u64> seen;
  const auto was_just_seen = [&](std::string_view name) {
    constexpr int bits = 13;
    seen.resize(1 << bits);
    const u64 word = chunk.row().first_word(name);
    return name.size() <= sizeof(word) &&
           std::exchange(seen[Name<1>{{word}}.hash() >> (64 - bits)], word) == word;
  };
  while (chunk.next()) {
    const std::string_view name = chunk.cell(name_column);
    const NumberColumn::Added added = weights.read(chunk);
    if (added == NumberColumn::Added::nothing) {
      const std::string_view cell = chunk.cell(weight_column);
      const bool unknown = datasets::is_missing(cell) || datasets::is_spreadsheet_error(cell);
      if (!is_no_quantity(cell) && (!unknown || prices.has(normalized_name(name)))) weights.refuse(chunk);
      ++part.no_quantity;
      continue;
    }
    part.has_percentage |= added == NumberColumn::Added::percentage;
    if (!part.names.read(chunk, name_column) && !was_just_seen(name) &&
        !prices.has(part.names.text(part.names.size() - 1))) {
      if (!datasets::is_utf8(name) || (!datasets::is_ascii(name) && !prices.is_utf8())) {
        chunk.refuse(name_column, fmt::format("{} has no price, and {} is not UTF-8; {}", excerpt(name),
                                              datasets::is_utf8(name) ? "the table of prices" : "the file",
                                              datasets::name_the_encoding));
      }
      part.unpriced.intern(name);
    }
    const std::string_view id = has_ids ? chunk.cell(portfolio_column) : std::string_view();
    const u64 word = has_ids ? chunk.row().first_word(id) : 0;
    // Most ids fit in one word, so one comparison shows that the run continues.
    if (part.runs.empty() || word != run_word ||
        (std::max(id.size(), run_id.size()) > sizeof(word) && id != run_id)) {
      part.runs.push_back({static_cast<u32>(ids.intern(id)), 0});
      run_id = ids[part.runs.back().group];
      run_word = word;
      if (id.empty() && part.blank_id_line == 0) part.blank_id_line = chunk.line();
    }
    ++part.runs.back().rows;
  }
  part.groups.resize(ids.size());
  for (const Run& run : part.runs) part.groups[run.group].rows += run.rows;
  part.ids = std::move(ids).texts();
  for (std::string& id : part.ids) id = datasets::composed(id);
  parts_[chunk.index()] = std::move(part);
}

// Groups are in order of first appearance, so one that becomes empty is the chunk's last.
void HoldingsTable::drop_last_position() {
  Part& part =
      *std::find_if(parts_.rbegin(), parts_.rend(), [](const Part& one) { return !one.runs.empty(); });
  part.names.pop_back();
  if (--part.groups[part.runs.back().group].rows == 0) {
    part.groups.pop_back();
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

// New ids must be numbered serially, in order of first appearance, but known ids can be looked up in
// parallel. So the chunks are taken in rounds of doubling size, each with a parallel and then a serial pass.
void HoldingsTable::number_portfolios() {
  constexpr u64 unknown = ~u64{0};
  datasets::StringIndex ids;
  for (u64 first = 0; first < parts_.size(); first = 2 * first + 1) {
    const std::span round = std::span(parts_).subspan(first, std::min(first + 1, parts_.size() - first));
    parallel_for(round.size(), 1, [&](u64 p, u64) {
      Part& part = round[p];
      for (u64 i = 0; i < part.ids.size(); ++i)
        part.groups[i].portfolio = ids.find(part.ids[i]).value_or(unknown);
    });
    for (Part& part : round) {
      for (u64 i = 0; i < part.ids.size(); ++i) {
        if (part.groups[i].portfolio == unknown) part.groups[i].portfolio = ids.intern(part.ids[i]);
      }
      part.ids = std::vector<std::string>();
    }
  }
  ids_ = std::move(ids).texts();
}

// A counting sort by portfolio, which keeps each one's positions in the file's order.
void HoldingsTable::move_to(Data& data) && {
  const Span<u64> offsets = data.storage.allocate<u64>(ids_.size() + 1);
  std::ranges::fill(offsets, 0);
  std::vector<std::vector<u64>> group_offsets(parts_.size());  // for each group, its offset in its portfolio
  for (u64 p = 0; p < parts_.size(); ++p) {
    group_offsets[p].reserve(parts_[p].groups.size());
    for (const Group& group : parts_[p].groups) {
      u64& rows = offsets[group.portfolio + 1];
      group_offsets[p].push_back(std::exchange(rows, rows + group.rows));
    }
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  Labels labels{{std::move(ids_)}};
  for (const Part& part : parts_) {
    for (u64 i = 0; i < part.unpriced.size(); ++i)
      labels.spellings.try_emplace(normalized_name(part.unpriced[i]), datasets::composed(part.unpriced[i]));
  }

  const u32 words = data.setup.name_words;
  const Span<u64> names = data.storage.allocate<u64>(offsets[labels.size()] * words);
  const Span<double> weights = data.storage.allocate<double>(offsets[labels.size()]);
  parallel_for(parts_.size(), 1, [&](u64 p, u64) {
    const Part part = std::move(parts_[p]);  // so that it is freed in parallel too
    const std::vector<double> part_weights = std::move(weights_[p]);
    u64 row = 0;
    for (const auto [group, rows] : part.runs) {
      const u64 position = offsets[part.groups[group].portfolio] + group_offsets[p][group];
      part.names.copy(row, rows, &names[position * words], words);
      std::copy_n(&part_weights[row], rows, &weights[position]);
      group_offsets[p][group] += rows;
      row += rows;
    }
  });
  data.input = {names, weights, offsets};
  data.labels = std::make_shared<const Labels>(std::move(labels));
}

}  // namespace tally::portfolio_value
