// The device's side of the hash table in global memory, which every GPU variant ends in. It uses open
// addressing with linear probing. Whole warps call the functions that add to it, which return whether it is
// full.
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
  u64 words;         // above the table's limit, it has overflowed and the pass must be repeated
  u64 long_letters;  // of the words of over 16 bytes
  u64 listed_letters;
  u64 listing_blocks;  // that have finished

  TALLY_HOST_DEVICE u64 max_letters() const { return words * sizeof(Key) + long_letters; }
};

// A vote among `Lanes` threads, which is either 1 or a whole warp.
template <u32 Lanes>
__device__ bool any_of(bool mine) {
  return Lanes == 1 ? mine : __any_sync(all_lanes, mine) != 0;
}

struct GlobalTable {
  Bytes text;
  Slot* slots;        // their number is a power of two, and at least 64
  u64* counts_apart;  // null if the counts are in the slots
  u32 shift;          // hash >> shift is a slot's index
  Span<Slot*> used;   // lists the occupied slots, which are at most half of all
  TableTotals* totals;
  u64 hash_mask;
  u64 salt;  // added to every hash, to rotate the layout

  __device__ u64* count_of(Slot* slot) const {
    return counts_apart == nullptr ? &slot->count : &counts_apart[slot - slots];
  }

  // Finds or inserts each active lane's word of up to 16 bytes, and returns its slot, or null if the table is
  // full. Most words are in their home slot, the first that they probe, and then the warp does not diverge.
  __device__ Slot* find(bool active, const Key& key) const {
    const Key wanted = stored(key);
    Slot* slot = home_of(mix(wanted.low, wanted.high));
    const Key seen = active ? load_key(slot) : wanted;
    if (any_of<warp_lanes>(!(seen == wanted))) {
      bool claimed = false;
      slot = probe<1>(
          wanted, slot, seen, [](const Key&) { return false; }, [&](Slot*) { return claimed = true; });
      if (!record_warp_words(claimed, slot, wanted)) slot = nullptr;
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

  // Cheap warp aggregation: lanes with the same word as the last active lane share one atomic. Comparing the
  // hashes nearly always shows that there are none.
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

  // Full warp aggregation: adds one to each active lane's slot, with one atomic per distinct slot.
  // __match_any_sync takes a step for each of those.
  __device__ bool add_matched(bool active, Slot* slot) const {
    const u32 alike = __match_any_sync(all_lanes, reinterpret_cast<std::uintptr_t>(slot));
    if (slot != nullptr && alike >> lane_index() == 1) atomic_add(count_of(slot), __popc(alike));
    return any_of<warp_lanes>(active && slot == nullptr);
  }

  __device__ Slot* home_of(u64 hash) const { return &slots[((hash & hash_mask) + salt) >> shift]; }

  __device__ static Key load_key(const Slot* slot) {
    const ulonglong2 loaded = __ldcg(reinterpret_cast<const ulonglong2*>(&slot->key));
    return {loaded.x, loaded.y};
  }

  // Linear probing from `slot`, whose key the caller has loaded as `seen`. `is_same(seen)` says whether a
  // different key is the same word. `on_claim(slot)` is called if the word is new, and returns whether it
  // fits.
  template <u32 Lanes, class IsSame, class OnClaim>
  __device__ Slot* probe(const Key& key, Slot* slot, Key seen, const IsSame& is_same,
                         const OnClaim& on_claim) const {
    constexpr u32 slots_between_checks = 64;
    for (bool wrapped = false;; seen = load_key(slot)) {
      if (!any_of<Lanes>(!(seen == key))) return slot;
      if (any_of<Lanes>(seen.low == 0 || seen.low == key.low)) {
        const bool fits = !claim(&slot->key, key, seen) || on_claim(slot);
        if (any_of<Lanes>(!fits)) return nullptr;
        if (seen == key || is_same(seen)) return slot;
      }
      // Threads that have not yet seen the overflow can fill every slot, so a long probe must check for it.
      if (static_cast<u32>(++slot - slots) % slots_between_checks != 0) continue;
      if (any_of<Lanes>(load_fresh(&totals->words) > used.size())) return nullptr;
      if (slot != slots + 2 * used.size()) continue;
      // A small table can also fill with words that this warp has claimed but not yet added to the total.
      if (wrapped) return nullptr;
      wrapped = true;
      slot = slots;
    }
  }

  __device__ bool record_long_word(Slot* slot, u64 length) const {
    atomic_add(&totals->long_letters, length);
    return record_word(atomic_add(&totals->words, 1), slot, length);
  }

 private:
  // Records the warp's new words with one atomic, since one per lane would contend for the total. The whole
  // warp calls it, after all its probes have ended.
  __device__ bool record_warp_words(bool claimed, Slot* slot, const Key& key) const {
    const u32 lanes = __ballot_sync(all_lanes, claimed);
    if (lanes == 0) return true;
    const u64 first = lane_index() == 0 ? atomic_add(&totals->words, __popc(lanes)) : 0;
    const u64 place = __shfl_sync(all_lanes, first, 0) + __popc(lanes & ((1U << lane_index()) - 1));
    return !claimed || record_word(place, slot,
                                   length_of(key.low) + (key.high == not_a_letter ? 0 : length_of(key.high)));
  }

  __device__ bool record_word(u64 place, Slot* slot, u64 length) const {
    if (place >= used.size()) return false;
    used[place] = slot;
    slot->length = length;
    return true;
  }
};

}  // namespace tally::word_frequency
