#include "library/quotes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>
#include <tuple>

#include "library/arguments.hpp"

namespace tally::library {
namespace {

static_assert(TALLYBENCH_MOST_NAMES == portfolio_value::most_names);

// Building the perfect hash would fail too, but only after a million trials for each copy of the name.
void require_distinct(Span<const char> names, u64 name_bytes) {
  struct Key {
    u32 hash;  // spares the sort most of its trips to the names
    u32 row;
  };
  const auto name_of = [&](u64 row) { return std::string_view(&names[row * name_bytes], name_bytes); };
  std::vector<Key> keys(names.size() / name_bytes);
  for (u32 row = 0; row < keys.size(); ++row)
    keys[row] = {static_cast<u32>(std::hash<std::string_view>{}(name_of(row))), row};
  std::ranges::sort(keys, {}, [&](Key key) { return std::tuple(key.hash, name_of(key.row), key.row); });
  const auto twin = std::ranges::adjacent_find(
      keys, [&](Key a, Key b) { return a.hash == b.hash && name_of(a.row) == name_of(b.row); });
  if (twin != keys.end()) {
    throw InputError("names " + std::to_string(twin[0].row) + " and " + std::to_string(twin[1].row) +
                     " are equal");
  }
}

}  // namespace

void require_name_width(u64 name_bytes) {
  if (name_bytes != 8 && name_bytes != 16 && name_bytes != 32)
    throw InputError("name_bytes is " + std::to_string(name_bytes) + ", and must be 8, 16 or 32");
}

Quotes::Quotes(const void* names, u64 name_bytes, const tallybench_quote* quotes, u64 count)
    : name_words_(static_cast<u32>(name_bytes / sizeof(u64))) {
  require_name_width(name_bytes);
  require_range("count", count, 0, TALLYBENCH_MOST_NAMES);
  const auto given_names = checked_array<const char>("names", names, count * name_bytes);
  const auto given_quotes = checked_array<const tallybench_quote>("quotes", quotes, count);

  quotes_.reserve(count);
  for (const tallybench_quote& quote : given_quotes) {
    if (!std::isfinite(quote.price) || !std::isfinite(quote.change))
      throw InputError("quote " + std::to_string(quotes_.size()) + " is not finite");
    quotes_.push_back({quote.price, quote.change});
  }
  require_distinct(given_names, name_bytes);
  names_.resize(count * name_words_);
  if (count != 0) std::memcpy(names_.data(), given_names.data(), given_names.size());
}

}  // namespace tally::library
