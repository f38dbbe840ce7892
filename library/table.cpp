// The functions of tallybench.h for portfolios.

#include <algorithm>
#include <cstring>
#include <optional>

#include "library/context.hpp"
#include "library/lookup_table.hpp"
#include "library/quotes.hpp"
#include "library/status.hpp"

using namespace tally;
using namespace tally::library;
using portfolio_value::Total;

static_assert(sizeof(tallybench_total) == sizeof(Total) && alignof(tallybench_total) == alignof(Total) &&
              offsetof(tallybench_total, change) == offsetof(Total, change) &&
              offsetof(tallybench_total, missing) == offsetof(Total, missing));

struct tallybench_table {
  tallybench_table(const Engine& like, Quotes given)
      : engine(like.backend(), like.threads()), quotes(std::move(given)) {
    champion.construct(quotes.setup());
  }

  Engine engine;
  Quotes quotes;
  Champion<portfolio_value::Contract> champion{engine};
  std::optional<LookupTable> lookup;
};

namespace {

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
    required("context", context).engine.require_current();
    *table = new tallybench_table(context->engine, Quotes(names, name_bytes, quotes, count));
  });
}

void tallybench_table_destroy(tallybench_table* table) { delete table; }

tallybench_status tallybench_portfolio_value(tallybench_table* table, const void* names,
                                             const double* weights, size_t positions, const uint64_t* offsets,
                                             size_t portfolios, tallybench_total* totals,
                                             tallybench_stream stream) {
  return guarded([&] {
    Engine& engine = required("table", table).engine;
    engine.run(stream, [&] {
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
    Engine& engine = required("table", table).engine;
    engine.locked([&] {
      if (!table->lookup) table->lookup = build_lookup_table(table->quotes.setup(), engine.space());
      *view = table->lookup->view;
    });
  });
}
