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
  // One sample, in nanoseconds. Afterwards the answer is merged(), or without one the rig's host output.
  virtual double run() = 0;
  virtual const Rig& rig() const = 0;
  virtual const AnyResult* merged() const { return nullptr; }
  virtual int threads() const { return 0; }  // that read a stream
  virtual const char* clock() const { return "wall"; }
  virtual bool launches_graph() const { return false; }
};

struct FeedKind {
  std::string name;
  bool (*takes)(const Problem&, const Variant&);
  // Constructs the variant, to feed it the source's first `items` items. Throws Unavailable.
  std::unique_ptr<Feed> (*make)(Source&, const Entrant&, u64 items);
  // The names of what limits it on each back end, or empty.
  std::string cpu_ceiling;
  std::string gpu_ceiling;
};

const std::vector<FeedKind>& all_feeds();

// Throws InputError, which lists the known names.
const FeedKind& find_feed(const std::string& name);

// For a cell that names none.
const FeedKind& standard_feed(const Variant& variant);

}  // namespace tally
