#include "variants/portfolio_value/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

namespace tally::portfolio_value {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::string_view name_at(const Setup& setup, Span<const u64> names, u64 i) {
  return {reinterpret_cast<const char*>(&names[i * setup.name_words]), setup.name_words * sizeof(u64)};
}

// The rows of a table by name, for the reference alone.
class Index {
 public:
  explicit Index(const Setup& setup)
      : setup_(setup), rows_(std::bit_ceil(2 * setup.quotes.size() + 1), none) {
    for (u32 row = 0; row < setup.quotes.size(); ++row)
      rows_[place_of(name_at(setup, setup.names, row))] = row;
  }

  const Quote* find(std::string_view name) const {
    const u32 row = rows_[place_of(name)];
    return row == none ? nullptr : &setup_.quotes[row];
  }

 private:
  static constexpr u32 none = ~u32{0};

  u64 place_of(std::string_view name) const {
    for (u64 place = std::hash<std::string_view>{}(name);; ++place) {
      place &= rows_.size() - 1;
      if (rows_[place] == none || name_at(setup_, setup_.names, rows_[place]) == name) return place;
    }
  }

  const Setup& setup_;
  std::vector<u32> rows_;
};

// For a few names, this is quicker than building an Index.
const Quote* scan_for(const Setup& setup, const u64* name) {
  for (u64 row = 0; row < setup.quotes.size(); ++row) {
    const u64* const known = &setup.names[row * setup.name_words];
    if (*known == *name && std::equal(name, name + setup.name_words, known)) return &setup.quotes[row];
  }
  return nullptr;
}

// Kahan's sum, whose error does not grow with the number of terms.
struct CompensatedSum {
  double sum = 0;
  double excess = 0;
  double magnitude = 0;

  void add(double term) {
    const double corrected = term - excess;
    const double next = sum + corrected;
    excess = (next - sum) - corrected;
    sum = next;
    magnitude += std::abs(term);
  }
};

void add_rows(Totals& whole, const Totals& part, u64 first) {
  const u64 shared = std::min(whole.size() - first, part.size());
  for (u64 i = 0; i < shared; ++i) whole[first + i] += part[i];
  whole.insert(whole.end(), part.begin() + static_cast<i64>(shared), part.end());
}

double error_of(double got, double want, double magnitude) {
  if (got == want) return 0;
  const double error = std::abs(got - want) / magnitude;
  return std::isnan(error) ? infinity : error;
}

}  // namespace

void Contract::store(const Result& result, Output& host) {
  std::ranges::copy(result.totals, host.totals.use(result.totals.size()).begin());
}

bool Contract::merge(Result& whole, const Result& part, u64 base, Cut) {
  const u64 first = base == 0 ? 0 : whole.totals.size() - 1;
  add_rows(whole.totals, part.totals, first);
  if (part.magnitudes.empty()) {
    whole.magnitudes.clear();
  } else {
    add_rows(whole.magnitudes, part.magnitudes, first);
  }
  return false;
}

Result Contract::reference(const Setup& setup, const Input& host) {
  Result result{Totals(host.portfolios()), Totals(host.portfolios())};
  if (host.positions() == 0) return result;  // a stream starts from this, so it must not cost a table
  const Index index(setup);
  for (u64 p = 0; p < host.portfolios(); ++p) {
    CompensatedSum value;
    CompensatedSum change;
    u64 missing = 0;
    for (u64 i = host.start(p), end = host.end(p); i < end; ++i) {
      if (const Quote* const quote = index.find(name_at(setup, host.names, i))) {
        value.add(host.weights[i] * quote->price);
        change.add(host.weights[i] * quote->change);
      } else {
        ++missing;
      }
    }
    result.totals[p] = {value.sum, change.sum, missing};
    result.magnitudes[p] = {value.magnitude, change.magnitude, 0};
  }
  return result;
}

// Gives positions another name from the table, and up to twice their weight.
void Contract::alter(const Setup& setup, const Input& host, Result& want, Editor& editor) {
  if (setup.quotes.empty()) return;
  for (const u64 i : Editor::places(host.positions())) {
    const u64 p = std::ranges::upper_bound(host.offsets, host.first_position + i) - host.offsets.begin() - 1;
    const u64 row = Editor::random(setup.quotes.size());
    const double weight = host.weights[i] * (1 + static_cast<double>(Editor::random(1024)) / 1024);
    const double largest = std::max(std::abs(setup.quotes[row].price), std::abs(setup.quotes[row].change));
    if (!std::isfinite(weight * largest * 0x1p20)) continue;  // the sums must not overflow
    Total& total = want.totals[p];
    // A position that is taken out stays in the magnitudes, since its rounding error stays in the total.
    const auto add = [&](const Quote& quote, double times) {
      total += {times * quote.price, times * quote.change, 0};
      want.magnitudes[p] += {std::abs(times * quote.price), std::abs(times * quote.change), 0};
    };
    if (const Quote* const old = scan_for(setup, &host.names[i * setup.name_words])) {
      add(*old, -host.weights[i]);
    } else {
      --total.missing;
    }
    for (u64 n = 0; n < setup.name_words; ++n)
      editor.set(host.names[i * setup.name_words + n], setup.names[row * setup.name_words + n]);
    editor.set(host.weights[i], weight);
    add(setup.quotes[row], weight);
  }
}

Difference Contract::compare(const Result& got, const Result& want, double limit) {
  if (got.totals.size() != want.totals.size())
    return {infinity, fmt::format("there are {} totals, want {}", got.totals.size(), want.totals.size())};
  double worst = 0;
  u64 shown = 0;
  for (u64 p = 0; p < want.totals.size(); ++p) {
    const Total& a = got.totals[p];
    const Total& b = want.totals[p];
    const Total magnitude = want.magnitudes.empty() ? Total{} : want.magnitudes[p];
    const double error = a.missing != b.missing ? infinity
                                                : std::max(error_of(a.value, b.value, magnitude.value),
                                                           error_of(a.change, b.change, magnitude.change));
    if (error > worst) {
      if (worst <= limit) shown = p;
      worst = error;
    }
  }
  if (worst == 0) return {};
  const Total& a = got.totals[shown];
  const Total& b = want.totals[shown];
  return {worst, fmt::format("portfolio {} has value {}, change {} and {} missing, want {}, {} and {}", shown,
                             a.value, a.change, a.missing, b.value, b.change, b.missing)};
}

}  // namespace tally::portfolio_value
