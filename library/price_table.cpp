#include "library/price_table.hpp"

#include "library/host_loops.hpp"
#include "variants/portfolio_value/detail/threaded.hpp"
#include "variants/portfolio_value/plain_loop.hpp"

namespace tally::library {

using namespace portfolio_value;

PriceTable build_table(Engine& engine, Span<const char> names, u64 name_bytes,
                       Span<const tallybench_quote> quotes) {
  const u64 rows = quotes.size();
  const auto words = static_cast<u32>(name_bytes / sizeof(u64));
  Resources resources = engine.resources();
  // The caller's arrays need not be aligned as ours are.
  const auto copy_of = [&]<class T>(T, const void* from, u64 count) {
    Buffer<T> buffer = resources.buffer<T>(count, Space::host);
    for_each_on_host(engine, count, [&](u64 i) {
      std::memcpy(&buffer[i], static_cast<const char*>(from) + i * sizeof(T), sizeof(T));
    });
    return buffer;
  };
  const Buffer<u64> own_names = copy_of(u64{}, names.data(), rows * words);
  Buffer<Quote> own_quotes = copy_of(Quote{}, quotes.data(), rows);
  const Setup setup{words, own_names.span(), own_quotes.span()};
  const Placement placement = place_names(setup, engine.threads());

  Memory slots;
  with_width(words, [&]<u32 Words>(Width<Words>) {
    static_assert(sizeof(PerfectSlot<Words>) == (Words == 4 ? 3 : 2) * sizeof(Quote));
    slots = resources.buffer<PerfectSlot<Words>>(placement.hash.slots, Space::host);
  });
  fill_slots(setup, placement, slots.bytes().data(), engine.threads());
  Buffer<u32> slot_of_row = resources.buffer<u32>(rows, Space::host);
  Buffer<u32> latest = resources.buffer<u32>(engine.space() == Space::device ? rows : 0, Space::host);
  std::ranges::fill(latest.span(), 0);
  for_each_on_host(engine, rows, [&](u64 row) { slot_of_row[row] = placement.slot_of(setup, row); });

  const auto keep = [&]<class T>(Buffer<T> buffer) {
    return static_cast<T*>(engine.keep(std::move(buffer)));
  };
  return {{words, placement.hash, keep(copy_of(Pilot{}, placement.pilots.data(), placement.pilots.size())),
           engine.keep(std::move(slots)), rows != 0},
          {keep(std::move(own_quotes)), rows},
          keep(copy_of(u32{}, placement.rows.data(), placement.rows.size())),
          keep(std::move(slot_of_row)),
          keep(std::move(latest))};
}

// In batches, whose cache misses overlap.
void resolve_on_host(const Engine& engine, const Resolve& job) {
  constexpr u64 batch = 64;
  with_width(job.table.names.name_words, [&]<u32 Words>(Width<Words>) {
    const auto perfect = job.table.names.as<Words>();
    const u64 count = job.indices.size();
    for_each_on(threads_for(engine, count), ceil_div(count, batch), [&](u64 n) {
      const u64 first = n * batch;
      const u64 end = std::min(count, first + batch);
      for (u64 i = first; i < end; ++i) {
        const u32 slot = perfect.slot_of(Name<Words>::at(job.names, i));
        __builtin_prefetch(&perfect.slots[slot]);
        __builtin_prefetch(&job.table.row_of_slot[slot]);
      }
      for (u64 i = first; i < end; ++i) job.indices[i] = job.index_of<Words>(i);
    });
  });
}

// Each thread owns a range of rows and applies their updates in order, so the last wins with no atomics.
void update_on_host(const Update& job, int threads) {
  const u64 rows = job.table.quotes.size();
  const u64 each = std::max<u64>(1, ceil_div(rows, threads));
  for_each_on(threads, ceil_div(rows, each), [&](u64 share) {
    const u64 first = share * each;
    const u64 owned = std::min(each, rows - first);
    const u64 end = job.indices.empty() ? first + owned : job.prices.size();
    std::array<u32, 256> mine;  // a batch, whose cache misses overlap
    for (u64 i = job.indices.empty() ? first : 0; i < end;) {
      u32 count = 0;
      for (; i < end && count < mine.size(); ++i) {
        mine[count] = i;
        count += job.row_of(i) - first < owned ? 1 : 0;
      }
      for (u32 n = 0; n < count; ++n) {
        __builtin_prefetch(&job.table.quotes[job.row_of(mine[n])], 1);
        __builtin_prefetch(job.table.in_slot(job.row_of(mine[n])), 1);
      }
      for (u32 n = 0; n < count; ++n) job.apply(mine[n]);
    }
  });
}

void value_on_host(const Engine& engine, const PriceTable& table, const Input& input, Span<Total> totals,
                   Stream) {
  value_in_pieces(input, totals, engine.threads(), [&](const Input& piece, Span<Total> part) {
    sum_portfolios(piece, part, [&](u64 i) { return table.at(piece.names[i]).times(piece.weights[i]); });
  });
}

}  // namespace tally::library
