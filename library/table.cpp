// The functions of tallybench.h for portfolios.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "library/context.hpp"
#include "library/host_loops.hpp"
#include "library/include/tallybench/lookup.cuh"
#include "library/price_table.hpp"

using namespace tally;
using namespace tally::library;
using portfolio_value::Quote;
using portfolio_value::Total;

static_assert(TALLYBENCH_MOST_NAMES == portfolio_value::most_names);
static_assert(sizeof(tallybench_total) == sizeof(Total) && alignof(tallybench_total) == alignof(Total) &&
              offsetof(tallybench_total, change) == offsetof(Total, change) &&
              offsetof(tallybench_total, missing) == offsetof(Total, missing));

static_assert(std::endian::native == std::endian::little, "lookup.cuh pads names by shifting");
static_assert(sizeof(portfolio_value::PerfectSlot<1>) == sizeof(tallybench::detail::Slot<8>) &&
              offsetof(portfolio_value::PerfectSlot<1>, name) == offsetof(tallybench::detail::Slot<8>, name));

struct tallybench_table {
  std::unique_ptr<Engine> engine;
  PriceTable prices = {};
  Champion<portfolio_value::Contract> champion{*engine};
};

namespace {

void require_name_width(u64 name_bytes) {
  if (name_bytes != 8 && name_bytes != 16 && name_bytes != 32)
    throw InputError("name_bytes is " + std::to_string(name_bytes) + ", and must be 8, 16 or 32");
}

// Throws InputError for the first of `count` elements that fails the test.
template <class Test>
void require_all(const Engine& engine, u64 count, const Test& test, const char* kind, const char* fault) {
  std::atomic<bool> failed = false;
  for_each_on_host(engine, count, [&](u64 i) {
    if (!test(i)) failed.store(true, std::memory_order_relaxed);
  });
  for (u64 i = 0; failed && i < count; ++i) {
    if (!test(i)) throw InputError(kind + (" " + std::to_string(i)) + fault);
  }
}

void require_ascending(Span<const u64> offsets, u64 positions) {
  if (offsets[0] != 0) throw InputError("offsets must start at 0");
  const auto as_signed = [](u64 offset) { return static_cast<i64>(offset); };  // as Python's are
  if (const u64* const fall = std::ranges::is_sorted_until(offsets, {}, as_signed); fall != offsets.end())
    throw InputError("offsets[" + std::to_string(fall - offsets.begin()) + "] is less than the one before");
  if (offsets[offsets.size() - 1] != positions)
    throw InputError("offsets must end at the number of positions, " + std::to_string(positions));
}

// `value(input, totals)` gets positions whose names or indices have `name_words` words.
template <class Value>
void value_batch(Engine& engine, const char* name, const void* names, u64 name_words, const double* weights,
                 u64 positions, const u64* offsets, u64 portfolios, tallybench_total* totals,
                 const Value& value) {
  // These two first: they bound the counts, so that the next two lengths cannot wrap.
  portfolio_value::Input input;
  input.weights = engine.input<double>("weights", weights, positions);
  Buffer<Total> output = engine.output<Total>("totals", totals, portfolios);
  input.names = engine.input<u64>(name, names, positions * name_words);
  if (portfolios == 0 && positions != 0) throw InputError("there are positions, but no portfolios");
  if (portfolios == 0) return;
  input.offsets = engine.input<u64>("offsets", offsets, portfolios + 1);
  if (engine.is_on_host(offsets)) require_ascending({offsets, portfolios + 1}, positions);
  value(input, std::move(output));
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

    require_all(
        like, count, [&](u64 i) { return std::isfinite(quotes[i].price) && std::isfinite(quotes[i].change); },
        "quote", " is not finite");

    std::unique_ptr<tallybench_table> made(new tallybench_table{
        like.space() == Space::host ? std::make_unique<Engine>(like.threads()) : open_gpu(like.threads())});
    made->engine->run(
        nullptr, [&] { made->prices = build_table(*made->engine, given_names, name_bytes, given_quotes); });
    *table = made.release();
  });
}

void tallybench_table_destroy(tallybench_table* table) { delete table; }

tallybench_status tallybench_portfolio_value(tallybench_table* table, const void* names,
                                             const double* weights, size_t positions, const uint64_t* offsets,
                                             size_t portfolios, tallybench_total* totals,
                                             tallybench_stream stream) {
  return run(table, stream, [&](Engine& engine) {
    const portfolio_value::Setup setup{table->prices.names.name_words, {}, {}, &table->prices.names};
    value_batch(engine, "names", names, setup.name_words, weights, positions, offsets, portfolios, totals,
                [&](const auto& input, Buffer<Total> output) {
                  table->champion(setup, input, {std::move(output)}, stream);
                });
  });
}

tallybench_status tallybench_portfolio_value_by_index(tallybench_table* table, const int64_t* indices,
                                                      const double* weights, size_t positions,
                                                      const uint64_t* offsets, size_t portfolios,
                                                      tallybench_total* totals, tallybench_stream stream) {
  return run(table, stream, [&](Engine& engine) {
    value_batch(engine, "indices", indices, 1, weights, positions, offsets, portfolios, totals,
                [&](const auto& input, Buffer<Total> output) {
                  (engine.space() == Space::host ? value_on_host : value_on_device)(
                      engine, table->prices, input, output.span(), stream);
                });
  });
}

tallybench_status tallybench_table_resolve(tallybench_table* table, const void* names, size_t count,
                                           int64_t* indices, tallybench_stream stream) {
  return run(table, stream, [&](Engine& engine) {
    const Span<i64> found = engine.output<i64>("indices", indices, count).span();
    const Resolve job{table->prices,
                      engine.input<u64>("names", names, count * table->prices.names.name_words), found};
    if (engine.space() == Space::device) return resolve_on_device(job, stream);
    resolve_on_host(engine, job);
  });
}

tallybench_status tallybench_table_update(tallybench_table* table, const int64_t* indices,
                                          const double* prices, const double* changes, size_t count,
                                          tallybench_stream stream) {
  return run(table, stream, [&](Engine& engine) {
    const auto rows = static_cast<i64>(table->prices.quotes.size());
    require_range("count", count, indices == nullptr ? rows : 0, indices == nullptr ? rows : ~u32{0});
    const Update job{table->prices, engine.input<i64>("indices", indices, indices == nullptr ? 0 : count),
                     engine.input<double>("prices", prices, count),
                     engine.input<double>("changes", changes, changes == nullptr ? 0 : count)};
    if (count == 0) return;
    const auto require = [&](const auto* array, const auto& test, const char* kind, const char* fault) {
      if (array != nullptr && engine.is_on_host(array))
        require_all(engine, count, [&](u64 i) { return test(array[i]); }, kind, fault);
    };
    const auto is_finite = [](double number) { return std::isfinite(number); };
    require(
        indices, [&](i64 row) { return row >= TALLYBENCH_MISSING && row < rows; }, "index",
        " is not in the table");
    require(prices, is_finite, "price", " is not finite");
    require(changes, is_finite, "change", " is not finite");
    engine.space() == Space::host ? update_on_host(job, threads_for(engine, count))
                                  : update_on_device(job, stream);
  });
}

tallybench_status tallybench_table_get_quotes(tallybench_table* table, tallybench_quote* quotes,
                                              tallybench_stream stream) {
  return run(table, stream, [&](Engine& engine) {
    const Span<Quote> all = table->prices.quotes;
    const Buffer<tallybench_quote> output = engine.output<tallybench_quote>("quotes", quotes, all.size());
    engine.copy_out(output.data(), {reinterpret_cast<const std::byte*>(all.data()), all.size_bytes()});
  });
}

tallybench_status tallybench_table_get_view(tallybench_table* table, tallybench_table_view* view) {
  return guarded([&] {
    required("view", view) = {};
    const portfolio_value::AnyPerfectTable& names = required("table", table).prices.names;
    *view = {.pilots = names.pilots,
             .slots = names.slots,
             .seed = names.hash.seed,
             .bucket_count = names.hash.buckets,
             .slot_count = names.hash.slots,
             .name_count = static_cast<u32>(table->prices.quotes.size()),
             .name_bytes = names.name_words * u32{sizeof(u64)}};
  });
}
