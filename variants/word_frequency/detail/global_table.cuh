// The table of words in global memory that every GPU variant ends in, as kernels see it. It uses linear
// probing. The functions that add to it are for whole warps, and return whether it is full.
#pragma once

#include "variants/word_frequency/detail/words.cuh"

namespace tally::word_frequency {

// One 32-byte sector of memory.
struct Slot {
  Key key;
  u64 count;
  u64 length;
};

struct TableTotals {
  u64 words;         // once it passes the table's limit, the pass is void
  u64 long_letters;  // of words that are not their own keys
  u64 listed_letters;
  u64 listing_blocks;  // that have ended

  TALLY_HOST_DEVICE u64 most_letters() const { return words * sizeof(Key) + long_letters; }
};

// `Lanes` is one thread alone, or a whole warp.
template <u32 Lanes>
__device__ bool any_of(bool mine) {
  return Lanes == 1 ? mine : __any_sync(all_lanes, mine) != 0;
}

struct GlobalTable {
  Bytes text;
  Slot* slots;        // a power of two, and 64 at least
  u64* counts_apart;  // null if they are in the slots
  u32 shift;          // leaves as many bits of a hash as number the slots
  Span<Slot*> used;   // the slots that have words, which is half of them at most
  TableTotals* totals;
  u64 hash_mask;
  u64 salt;  // turns all home slots round the table

  __device__ u64* count_of(Slot* slot) const {
    return counts_apart == nullptr ? &slot->count : &counts_apart[slot - slots];
  }

  // Each active lane's slot, for a word of up to 16 bytes, or null if the table is full. Most words are in
  // the first that they try, and then the warp does not part.
  __device__ Slot* find(bool active, const Key& key) const {
    const Key wanted = stored(key);
    Slot* slot = home_of(mix(wanted.low, wanted.high));
    const Key seen = active ? look_at(slot) : wanted;
    if (any_of<warp_lanes>(!(seen == wanted))) {
      bool claimed = false;
      slot = probe<1>(
          wanted, slot, seen, [](const Key&) { return false; }, [&](Slot*) { return claimed = true; });
      if (!enlist_together(claimed, slot, wanted)) slot = nullptr;
    }
    return active ? slot : nullptr;
  }

  // Lanes with nothing to add give a count of zero.
  __device__ bool add(const Key& key, u32 count) const {
    Slot* const slot = find(count != 0, key);
    u64* const total = count_of(slot);
    if (slot != nullptr) atomic_add(total, count);
    return any_of<warp_lanes>(count != 0 && slot == nullptr);
  }

  // Atomics on one address take turns, so lanes with the same word as the last make one between them. A look
  // at the hashes nearly always shows that there are none.
  __device__ bool add_one(bool active, const Key& key) const {
    const u32 lanes = __ballot_sync(all_lanes, active);
    if (lanes == 0) return false;
    const int last = 31 - __clz(static_cast<int>(lanes));
    const auto hash = static_cast<u32>(mix(stored(key).low, stored(key).high) >> 32);
    bool alike =
        __shfl_sync(all_lanes, hash, last) == hash && active && lane_index() != static_cast<u32>(last);
    u32 count = active ? 1 : 0;
    if (any_of<warp_lanes>(alike)) {
      alike &= key == Key{__shfl_sync(all_lanes, key.low, last), __shfl_sync(all_lanes, key.high, last)};
      const u32 others = __popc(__ballot_sync(all_lanes, alike));
      count = lane_index() == static_cast<u32>(last) ? 1 + others : alike ? 0 : count;
    }
    return add(key, count);
  }

  // Adds one to each active lane's slot, with one atomic for all the lanes that have the same. Matching them
  // takes a step for each different slot.
  __device__ bool add_matched(bool active, Slot* slot) const {
    const u32 alike = __match_any_sync(all_lanes, reinterpret_cast<std::uintptr_t>(slot));
    if (slot != nullptr && alike >> lane_index() == 1) atomic_add(count_of(slot), __popc(alike));
    return any_of<warp_lanes>(active && slot == nullptr);
  }

  __device__ Slot* home_of(u64 hash) const { return &slots[((hash & hash_mask) + salt) >> shift]; }

  __device__ static Key look_at(const Slot* slot) {
    const ulonglong2 loaded = __ldcg(reinterpret_cast<const ulonglong2*>(&slot->key));
    return {loaded.x, loaded.y};
  }

  // Goes on from a look at the word's home slot. `is_same(seen)` says whether a different key is the same
  // word. `on_claim(slot)` is called if the word is new, and returns whether it fits.
  template <u32 Lanes, class IsSame, class OnClaim>
  __device__ Slot* probe(const Key& key, Slot* slot, Key seen, const IsSame& is_same,
                         const OnClaim& on_claim) const {
    constexpr u32 slots_between_checks = 64;
    for (bool wrapped = false;; seen = look_at(slot)) {
      if (!any_of<Lanes>(!(seen == key))) return slot;
      if (any_of<Lanes>(seen.low == 0 || seen.low == key.low)) {
        const bool fits = !claim(&slot->key, key, seen) || on_claim(slot);
        if (any_of<Lanes>(!fits)) return nullptr;
        if (seen == key || is_same(seen)) return slot;
      }
      // Threads that had not yet heard can fill every slot, so a probe must look up now and then.
      if (static_cast<u32>(++slot - slots) % slots_between_checks != 0) continue;
      if (any_of<Lanes>(load_fresh(&totals->words) > used.size())) return nullptr;
      if (slot != slots + 2 * used.size()) continue;
      // Words that wait for this warp to be counted can fill a small table too.
      if (wrapped) return nullptr;
      wrapped = true;
      slot = slots;
    }
  }

  __device__ bool enlist_long(Slot* slot, u64 length) const {
    atomic_add(&totals->long_letters, length);
    return enlist(atomic_add(&totals->words, 1), slot, length);
  }

 private:
  // The whole warp calls it. Its probes end at different times, and an atomic for each would queue on the
  // total.
  __device__ bool enlist_together(bool claimed, Slot* slot, const Key& key) const {
    const u32 lanes = __ballot_sync(all_lanes, claimed);
    if (lanes == 0) return true;
    const u64 first = lane_index() == 0 ? atomic_add(&totals->words, __popc(lanes)) : 0;
    const u64 place = __shfl_sync(all_lanes, first, 0) + __popc(lanes & ((1U << lane_index()) - 1));
    return !claimed ||
           enlist(place, slot, length_of(key.low) + (key.high == not_a_letter ? 0 : length_of(key.high)));
  }

  __device__ bool enlist(u64 place, Slot* slot, u64 length) const {
    if (place >= used.size()) return false;
    used[place] = slot;
    slot->length = length;
    return true;
  }
};

}  // namespace tally::word_frequency
