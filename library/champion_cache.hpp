// A problem's champion, set up for several recent setups, so that calls which alternate need not allocate.
#pragma once

#include <algorithm>
#include <list>
#include <vector>

#include "harness/api/text_contract.hpp"
#include "library/champion.hpp"

namespace tally::library {

template <class Contract>
class ChampionCache {
 public:
  using Setup = typename Contract::Setup;

  explicit ChampionCache(Engine& engine) : engine_(engine) {}

  // `key` tells setups apart, and `setup_of(key)` makes one, which may point to the copy that it is given.
  template <class SetupOf>
  Champion<Contract>& find(Bytes key, u64 capacity, const SetupOf& setup_of) {
    const std::shared_ptr<void>& graph = engine_.graph();
    const auto held_by = [&](const void* holder) {
      return std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.graph.lock().get() == holder && entry.champion.capacity() >= capacity &&
               std::ranges::equal(entry.key, key);
      });
    };
    auto found = held_by(graph.get());
    if (found == entries_.end() && graph) {
      found = held_by(nullptr);
      engine_.wait();  // launches of the graph will not wait for earlier calls
    }
    if (found == entries_.end()) {
      if (!graph) make_room_for(key);  // freeing would spoil a capture
      std::list<Entry> made;
      Entry& entry = made.emplace_back(engine_, key);
      const u64 before = engine_.allocated_bytes();
      entry.champion.construct(setup_of(Bytes(entry.key.data(), entry.key.size())), capacity);
      entry.bytes = engine_.allocated_bytes() - before;
      entries_.splice(entries_.begin(), made);
    } else {
      entries_.splice(entries_.begin(), entries_, found);
    }
    entries_.front().graph = graph;
    return entries_.front().champion;
  }

  // For a problem with only one setup.
  Champion<Contract>& only() {
    return find({}, any_length, [](Bytes) { return Setup{}; });
  }

 private:
  struct Entry {
    Entry(Engine& engine, Bytes key) : key(key.begin(), key.end()), champion(engine) {}

    std::vector<u8> key;
    Champion<Contract> champion;
    u64 bytes = 0;
    std::weak_ptr<void> graph;  // while that lasts, only its calls use this entry
  };

  // Drops the least recently used entries past the limits, and those that a larger one will replace.
  void make_room_for(Bytes key) {
    constexpr u64 most_entries = 8;
    constexpr u64 most_idle_bytes = u64{1} << 30;
    u64 count = 1;
    u64 bytes = 0;
    entries_.remove_if([&](const Entry& entry) {
      if (!entry.graph.expired()) return false;
      if (std::ranges::equal(entry.key, key)) return true;
      bytes += entry.bytes;
      return ++count > most_entries || bytes > most_idle_bytes;
    });
  }

  Engine& engine_;
  std::list<Entry> entries_;  // the most recently used first
};

}  // namespace tally::library
