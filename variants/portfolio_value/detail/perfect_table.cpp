#include "variants/portfolio_value/detail/perfect_table.hpp"

#include <numeric>
#include <optional>

namespace tally::portfolio_value {
namespace {

// Larger buckets and fuller slots make a smaller table, which takes more trials to build.
constexpr u64 names_per_bucket = 3;
constexpr u64 names_per_spare_slot = 12;

struct Key {
  u64 hash;
  u32 row;
};

u64 hash_of(const Setup& setup, u64 row, u64 seed) {
  if (setup.name_words == 1) return Name<1>::at(setup.names, row).hash(seed);
  if (setup.name_words == 2) return Name<2>::at(setup.names, row).hash(seed);
  return Name<4>::at(setup.names, row).hash(seed);
}

// The names, sorted by bucket.
class Buckets {
 public:
  Buckets(const Setup& setup, const PerfectHash& hash)
      : starts_(hash.buckets + 1), keys_(setup.quotes.size()) {
    for (u32 row = 0; row < keys_.size(); ++row) ++starts_[hash.bucket_of(hash_of(setup, row, hash.seed))];
    largest_ = std::ranges::max(starts_);
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (u32 row = 0; row < keys_.size(); ++row) {
      const u64 hashed = hash_of(setup, row, hash.seed);
      keys_[--starts_[hash.bucket_of(hashed)]] = {hashed, row};
    }
  }

  u32 largest() const { return largest_; }
  Span<const Key> operator[](u32 bucket) const {
    return {keys_.data() + starts_[bucket], starts_[bucket + 1] - starts_[bucket]};
  }

 private:
  std::vector<u32> starts_;
  std::vector<Key> keys_;
  u32 largest_ = 0;
};

// Takes a free slot for each key, or leaves all as it was.
bool take_slots(const PerfectHash& hash, Span<const Key> keys, Pilot pilot, std::vector<bool>& taken) {
  // Most trials fail, and at no key in particular, so this first look has no branch to mispredict.
  int clashes = 0;
  for (const Key& key : keys) clashes += taken[hash.slot_of(key.hash, pilot)] ? 1 : 0;
  if (clashes != 0) return false;
  for (u64 i = 0; i < keys.size(); ++i) {
    if (taken[hash.slot_of(keys[i].hash, pilot)]) {
      for (const Key& key : keys.slice(0, i)) taken[hash.slot_of(key.hash, pilot)] = false;
      return false;
    }
    taken[hash.slot_of(keys[i].hash, pilot)] = true;
  }
  return true;
}

// Large buckets go first, while most slots are free.
std::optional<Placement> try_to_place(const Setup& setup, const PerfectHash& hash) {
  const Buckets buckets(setup, hash);
  Placement placement{hash, std::vector<Pilot>(hash.buckets), std::vector<u32>(hash.slots)};
  std::vector<bool> taken(hash.slots);
  for (u32 size = buckets.largest(); size > 0; --size) {
    for (u32 bucket = 0; bucket < hash.buckets; ++bucket) {
      const Span<const Key> keys = buckets[bucket];
      if (keys.size() != size) continue;
      Pilot pilot = 0;
      while (!take_slots(hash, keys, pilot, taken)) {
        if (++pilot == 0) return std::nullopt;
      }
      placement.pilots[bucket] = pilot;
      for (const Key& key : keys) placement.rows[hash.slot_of(key.hash, pilot)] = key.row;
    }
  }
  return placement;
}

}  // namespace

Placement place_names(const Setup& setup) {
  const u64 names = setup.quotes.size();
  if (names == 0) return {{0, 1, 1}, {0}, {}};
  // A seed fails when two hashes are equal or a bucket is far too large, and either is rare.
  constexpr u64 seeds = 16;
  for (u64 seed = 0; seed < seeds; ++seed) {
    const PerfectHash hash{seed * 0xBF58476D1CE4E5B9, static_cast<u32>(ceil_div(names, names_per_bucket)),
                           static_cast<u32>(names + names / names_per_spare_slot + 8)};
    if (std::optional<Placement> placement = try_to_place(setup, hash)) return std::move(*placement);
  }
  throw InputError("the table has two equal names");
}

}  // namespace tally::portfolio_value
