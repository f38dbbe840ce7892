#include "library/lookup_table.hpp"

#include <bit>

#include "library/include/tallybench/lookup.cuh"
#include "variants/portfolio_value/detail/perfect_table.hpp"

namespace tally::library {
namespace {

using portfolio_value::Setup;

static_assert(std::endian::native == std::endian::little, "lookup.cuh pads names by shifting");

Memory moved_to(Engine& engine, Memory host) {
  if (engine.space() == Space::host) return host;
  Memory there = engine.resources(engine.space()).buffer<std::byte>(host.bytes().size());
  engine.queue_copy(there.bytes().data(), host.bytes(), nullptr);
  engine.wait_for_uploads();
  return there;
}

template <u32 Words>
LookupTable build(const Setup& setup, Engine& engine) {
  using Built = portfolio_value::PerfectSlot<Words>;
  using Read = tallybench::detail::Slot<Words * sizeof(u64)>;
  static_assert(sizeof(Built) == sizeof(Read) && offsetof(Built, name) == offsetof(Read, name));

  Resources resources = engine.resources(Space::host);
  auto arrays = portfolio_value::build_perfect_table<Words>(setup, resources);
  LookupTable table{
      moved_to(engine, std::move(arrays.pilots)), moved_to(engine, std::move(arrays.slots)), {}};
  table.view = {.pilots = reinterpret_cast<const portfolio_value::Pilot*>(table.pilots.bytes().data()),
                .slots = table.slots.bytes().data(),
                .seed = arrays.hash.seed,
                .bucket_count = arrays.hash.buckets,
                .slot_count = arrays.hash.slots,
                .name_count = static_cast<u32>(setup.quotes.size()),
                .name_bytes = Words * sizeof(u64)};
  return table;
}

}  // namespace

LookupTable build_lookup_table(const Setup& setup, Engine& engine) {
  if (setup.name_words == 1) return build<1>(setup, engine);
  if (setup.name_words == 2) return build<2>(setup, engine);
  return build<4>(setup, engine);
}

}  // namespace tally::library
