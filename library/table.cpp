// The functions of tallybench.h for portfolios.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <tuple>

#include "library/context.hpp"
#include "library/lookup_table.hpp"
#include "library/status.hpp"

using namespace tally;
using namespace tally::library;
using portfolio_value::Total;

static_assert(TALLYBENCH_MOST_NAMES == portfolio_value::most_names);
static_assert(sizeof(tallybench_total) == sizeof(Total) && alignof(tallybench_total) == alignof(Total) &&
              offsetof(tallybench_total, change) == offsetof(Total, change) &&
              offsetof(tallybench_total, missing) == offsetof(Total, missing));

struct tallybench_table {
  std::shared_ptr<Engine> engine;
  // Copies of the caller's, since a champion's setup must last as long as it does.
  std::vector<u64> names = {};
  std::vector<portfolio_value::Quote> quotes = {};
  Champion<portfolio_value::Contract> champion{*engine};
  std::optional<LookupTable> lookup = {};
};

namespace {

void require_name_width(u64 name_bytes) {
  if (name_bytes != 8 && name_bytes != 16 && name_bytes != 32)
    throw InputError("name_bytes is " + std::to_string(name_bytes) + ", and must be 8, 16 or 32");
}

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

void require_ascending(Span<const u64> offsets, u64 positions) {
  if (offsets[0] != 0) throw InputError("offsets must start at 0");
  if (const u64* const fall = std::ranges::is_sorted_until(offsets); fall != offsets.end())
    throw InputError("offsets[" + std::to_string(fall - offsets.begin()) + "] is less than the one before");
  if (offsets[offsets.size() - 1] != positions)
    throw InputError("offsets must end at the number of positions, " + std::to_string(positions));
}

}  // namespace

tallybench_status tallybench_name_pad(const char* text, void* name, size_t name_bytes) {
  return guarded([&] {
    require_name_width(name_bytes);
    require_address("text", text, 1);
    require_address("name", name, 1);
    const u64 length = std::strlen(text);
    if (length > name_bytes) {
      throw InputError("text has " + std::to_string(length) + " bytes, and a name holds " +
                       std::to_string(name_bytes));
    }
    std::memmove(name, text, length);
    std::memset(static_cast<char*>(name) + length, 0, name_bytes - length);
  });
}

tallybench_status tallybench_table_create(const tallybench_context* context, const void* names,
                                          size_t name_bytes, const tallybench_quote* quotes, size_t count,
                                          tallybench_table** table) {
  return guarded([&] {
    required("table", table) = nullptr;
    const Engine& like = *required("context", context).engine;
    like.require_current();
    require_name_width(name_bytes);
    require_range("count", count, 0, TALLYBENCH_MOST_NAMES);
    const auto given_names = checked_array<const char>("names", names, count * name_bytes);
    const auto given_quotes = checked_array<const tallybench_quote>("quotes", quotes, count);

    std::unique_ptr<tallybench_table> made(new tallybench_table{
        like.space() == Space::host ? std::make_shared<Engine>(like.threads()) : open_gpu()});
    made->quotes.reserve(count);
    for (const tallybench_quote& quote : given_quotes) {
      if (!std::isfinite(quote.price) || !std::isfinite(quote.change))
        throw InputError("quote " + std::to_string(made->quotes.size()) + " is not finite");
      made->quotes.push_back({quote.price, quote.change});
    }
    require_distinct(given_names, name_bytes);
    const auto name_words = static_cast<u32>(name_bytes / sizeof(u64));
    made->names.resize(count * name_words);
    std::ranges::copy(given_names, reinterpret_cast<char*>(made->names.data()));
    made->champion.construct(
        {name_words, {made->names.data(), made->names.size()}, {made->quotes.data(), count}});
    *table = made.release();
  });
}

void tallybench_table_destroy(tallybench_table* table) { delete table; }

tallybench_status tallybench_portfolio_value(tallybench_table* table, const void* names,
                                             const double* weights, size_t positions, const uint64_t* offsets,
                                             size_t portfolios, tallybench_total* totals,
                                             tallybench_stream stream) {
  return guarded([&] {
    Engine& engine = *required("table", table).engine;
    engine.run(stream, [&] {
      engine.refuse_capture("a call on a table");
      // These two first: they bound the counts, so that the next two lengths cannot wrap.
      portfolio_value::Input input;
      input.weights = engine.array<const double>("weights", weights, positions);
      table->champion.output().totals = engine.output<Total>("totals", totals, portfolios);
      input.names = engine.array<const u64>("names", names, positions * table->champion.setup().name_words);
      if (portfolios == 0 && positions != 0) throw InputError("there are positions, but no portfolios");
      if (portfolios == 0) return;
      input.offsets = engine.array<const u64>("offsets", offsets, portfolios + 1);
      if (engine.space() == Space::host) require_ascending(input.offsets, positions);
      table->champion(input, stream);
    });
  });
}

tallybench_status tallybench_table_get_view(tallybench_table* table, tallybench_table_view* view) {
  return guarded([&] {
    required("view", view) = {};
    Engine& engine = *required("table", table).engine;
    engine.locked([&] {
      if (!table->lookup) table->lookup = build_lookup_table(table->champion.setup(), engine);
      *view = table->lookup->view;
    });
  });
}
