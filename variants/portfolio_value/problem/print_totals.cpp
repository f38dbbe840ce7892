// Prints the answer of `tally solve` as a table, JSON or CSV.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ostream>

#include "datasets/tables/string_index.hpp"
#include "harness/api/errors.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"
#include "variants/portfolio_value/problem/name_column.hpp"

namespace tally::portfolio_value {
namespace {

std::string id_of(const Data& data, u64 p) { return data.labels ? (*data.labels)[p] : std::to_string(p + 1); }

// Lists a portfolio's distinct unpriced names in JSON. The variants only count them.
class UnpricedNames {
 public:
  explicit UnpricedNames(const Data& data) : data_(data) {}

  std::string of(u64 portfolio) {
    const u32 words = data_.setup.name_words;
    const u64 priced = data_.setup.quotes.size();
    for (u64 i = names_.size(); i < priced; ++i) names_.intern(name_at(data_.setup.names.data(), i, words));
    std::string list;
    for (u64 i = data_.input.start(portfolio); i < data_.input.end(portfolio); ++i) {
      const std::string_view name = name_at(data_.input.names.data(), i, words);
      const u64 number = names_.intern(name);
      if (number < priced) continue;
      if (number - priced == entries_.size()) entries_.push_back({json_string(spelling(name))});
      Entry& entry = entries_[number - priced];
      if (!name.empty() && std::exchange(entry.portfolio, portfolio) != portfolio)
        list.append(list.empty() ? "" : ", ").append(entry.json);
    }
    return list;
  }

 private:
  struct Entry {
    std::string json;
    u64 portfolio = ~u64{0};  // the last that listed it
  };

  std::string spelling(std::string_view name) const {
    if (!data_.labels) return std::string(name);
    const auto& spellings = static_cast<const Labels&>(*data_.labels).spellings;
    const auto found = spellings.find(std::string(name));
    return found == spellings.end() ? std::string(name) : found->second;
  }

  const Data& data_;
  datasets::StringIndex names_;  // the priced names, and then one per entry
  std::vector<Entry> entries_;
};

void print_json(std::ostream& out, const Data& data, const Totals& totals) {
  UnpricedNames unpriced(data);
  out << "{\"portfolios\": [";
  for (u64 p = 0; p < totals.size(); ++p) {
    out << fmt::format(R"({}{{"id": {}, "value": {}, "change": {}, "missing": {}, "unpriced": [{}]}})",
                       p == 0 ? "" : ", ", json_string(id_of(data, p)), totals[p].value, totals[p].change,
                       totals[p].missing, totals[p].missing == 0 ? "" : unpriced.of(p));
  }
  out << "]}\n";
}

void print_csv(std::ostream& out, const Data& data, const Totals& totals) {
  out << "portfolio,value,change,missing\n";
  for (u64 p = 0; p < totals.size(); ++p) {
    out << fmt::format("{},{},{},{}\n", csv_text(id_of(data, p)), totals[p].value, totals[p].change,
                       totals[p].missing);
  }
}

// Four decimals, or scientific notation for a very small or very large sum.
std::string amount(double sum) {
  const bool ordinary = sum == 0 || (std::abs(sum) >= 1e-3 && std::abs(sum) < 1e15);
  return ordinary ? fmt::format("{:.4f}", sum) : fmt::format("{:.4e}", sum);
}

void print_table(std::ostream& out, const Data& data, const Totals& totals) {
  using Row = std::array<std::string, 5>;
  const auto each_row = [&](const auto& visit) {
    visit(Row{"portfolio", "value", "change", "positions", "missing"});
    for (u64 p = 0; p < totals.size(); ++p) {
      const std::string id = printable(id_of(data, p));
      visit(Row{id.empty() ? "(no id)" : id, amount(totals[p].value), amount(totals[p].change),
                std::to_string(data.input.end(p) - data.input.start(p)), std::to_string(totals[p].missing)});
    }
  };
  constexpr std::size_t max_width = 48;  // a longer id shifts only its own row
  std::array<std::size_t, 5> widths = {};
  each_row([&](const Row& row) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(row[i].size(), widths[i], max_width);
  });
  each_row([&](const Row& row) {
    out << fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) out << fmt::format("  {:>{}}", row[i], widths[i]);
    out << '\n';
  });
}

}  // namespace

void print_totals(std::ostream& out, const Data& data, const Result& result, const Params&, Format format) {
  u64 missing = 0;
  for (u64 p = 0; p < result.totals.size(); ++p) {
    const Total& total = result.totals[p];
    missing += total.missing;
    if (std::isfinite(total.value) && std::isfinite(total.change)) continue;
    throw InputError(fmt::format("the {} of portfolio {} overflows: a product or a sum is beyond 1.8e308",
                                 std::isfinite(total.value) ? "change" : "value", excerpt(id_of(data, p))));
  }
  if (missing != 0) {
    note(fmt::format("{} of {} positions have no price, and add nothing; --json lists their names", missing,
                     data.input.positions()));
  }
  if (format == Format::json) return print_json(out, data, result.totals);
  if (format == Format::csv) return print_csv(out, data, result.totals);
  print_table(out, data, result.totals);
}

}  // namespace tally::portfolio_value
