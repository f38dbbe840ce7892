// Perfect hashing of the table's names, by hash and displace. A name's hash picks a bucket of about
// three names, and the bucket's pilot, a number found by trial, sends each to a slot of its own. So a
// lookup reads one pilot and one slot, with no loop and no branch, and the table is hardly larger than
// its contents.
#pragma once

#include <algorithm>
#include <vector>

#include "variants/portfolio_value/detail/names.hpp"

namespace tally::portfolio_value {

using Pilot = std::uint16_t;
using tallybench::detail::PerfectHash;

struct Placement {
  PerfectHash hash;
  std::vector<Pilot> pilots;
  // The table's row for each slot. A spare slot repeats row 0, which is right for whatever name matches
  // it, so no name is reserved. A table of no names has one slot, and no row for it.
  std::vector<u32> rows;
};

// Throws InputError if two names are equal.
Placement place_names(const Setup& setup);

// One slot is in one 32-byte sector of memory for names of up to 16 bytes.
template <u32 Words>
struct PerfectSlot {
  Quote quote;
  Name<Words> name;
};

template <u32 Words>
struct PerfectTable {
  PerfectHash hash;
  const Pilot* pilots;
  const PerfectSlot<Words>* slots;
  bool any;  // false for a table of no names

  TALLY_HOST_DEVICE u32 slot_of(const Name<Words>& name) const {
    const u64 hashed = name.hash(hash.seed);
    return hash.slot_of(hashed, pilots[hash.bucket_of(hashed)]);
  }
  TALLY_HOST_DEVICE Found check(const Name<Words>& name, const PerfectSlot<Words>& slot) const {
    const bool found = any && slot.name == name;
    return {found ? slot.quote : Quote{}, found};
  }
  TALLY_HOST_DEVICE Found find(const Name<Words>& name) const {
    const PerfectSlot<Words> slot = slots[slot_of(name)];
    return check(name, slot);
  }
};

// Owns a PerfectTable's arrays.
template <u32 Words>
struct PerfectArrays {
  PerfectHash hash;
  Buffer<Pilot> pilots;
  Buffer<PerfectSlot<Words>> slots;
  bool any;

  PerfectTable<Words> view() const { return {hash, pilots.data(), slots.data(), any}; }
};

// In host memory.
template <u32 Words>
PerfectArrays<Words> build_perfect_table(const Setup& setup, Resources& resources) {
  const Placement placement = place_names(setup);
  PerfectArrays<Words> table{placement.hash, resources.buffer<Pilot>(placement.pilots.size(), Space::host),
                             resources.buffer<PerfectSlot<Words>>(placement.hash.slots, Space::host),
                             !setup.quotes.empty()};
  std::ranges::copy(placement.pilots, table.pilots.data());
  table.slots[0] = {};
  for (u64 slot = 0; slot < placement.rows.size(); ++slot) {
    const u32 row = placement.rows[slot];
    table.slots[slot] = {setup.quotes[row], Name<Words>::at(setup.names, row)};
  }
  return table;
}

}  // namespace tally::portfolio_value
