// A feed is a way of getting an input to a variant, and says what the clock covers.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/feeds/rig.hpp"
#include "harness/feeds/source.hpp"

namespace tally {

class Feed {
 public:
  virtual ~Feed() = default;

  // Untimed: poisons the output and empties the caches.
  virtual void prepare() = 0;
  // One sample, in nanoseconds. Afterwards the rig's host output holds the answer.
  virtual double run() = 0;
  virtual const char* clock() const { return "wall"; }
};

struct FeedKind {
  std::string name;
  bool (*takes)(const Variant&);
  // Feeds the source's first `items` items.
  std::unique_ptr<Feed> (*make)(Source&, Rig&, u64 items);
};

// Throws InputError, which lists the known names.
const FeedKind& find_feed(const std::string& name);

}  // namespace tally
