// A library peer: Abseil's Swiss table, keyed by the name as a string. Lookups take a view, so they allocate
// nothing, but each hashes and compares a string.

#include <absl/container/flat_hash_map.h>

#include <string>

#include "variants/portfolio_value/detail/string_names.hpp"
#include "variants/portfolio_value/plain_loop.hpp"

namespace tally::portfolio_value {
namespace {

class AbslFlatHashMap {
 public:
  // Sized by its constructor, since a map that runs out of memory in reserve() cannot be destroyed.
  AbslFlatHashMap(const Setup& setup, u64 /*capacity*/, Resources&)
      : name_words_(setup.name_words), quotes_(setup.quotes.size() * 8 / 7 + 1) {
    for (u64 row = 0; row < setup.quotes.size(); ++row)
      quotes_.emplace(name_string(setup.names, name_words_, row), setup.quotes[row]);
  }

  void operator()(const Input& input, Output& output, Stream) const {
    sum_portfolios(input, output.totals_for(input), [&](u64 i) {
      const std::string_view name = name_string(input.names, name_words_, i);
      const auto entry = quotes_.find(absl::string_view(name.data(), name.size()));
      return (entry == quotes_.end() ? Found{} : Found{entry->second, true}).times(input.weights[i]);
    });
  }

 private:
  u32 name_words_;
  absl::flat_hash_map<std::string, Quote> quotes_;
};

TALLY_VARIANT(AbslFlatHashMap, .summary = "absl::flat_hash_map, keyed by the name as a string",
              .sums = Summing::float64, .role = Role::peer, .reproducible = true);

}  // namespace
}  // namespace tally::portfolio_value
