// A feed is a way to get an input to a variant. It also decides what the clock covers.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/feeds/input_source.hpp"
#include "harness/feeds/prepared_input.hpp"
#include "harness/feeds/variant_instance.hpp"

namespace tally {

class Feed {
 public:
  virtual ~Feed() = default;

  // Untimed: takes over the edits to the input, poisons the output and empties the caches.
  virtual void prepare() = 0;
  // Takes one sample, in nanoseconds. The answer is then in merged(), or, if that is null, in the instance's
  // host output.
  virtual double run() = 0;
  virtual const VariantInstance& instance() const = 0;
  virtual const AnyResult* merged() const { return nullptr; }
  // How many threads read a streamed input.
  virtual int threads() const { return 0; }
  virtual bool launches_graph() const { return false; }
};

struct FeedKind {
  std::string name;
  bool (*takes)(const Problem&, const Variant&);
  // Constructs the variant for the first `items` items of the input. Throws Unavailable.
  std::unique_ptr<Feed> (*make)(PreparedInput&, const VariantConfig&, u64 items);
  // The names of the ceilings that limit this feed on each back end, or empty.
  std::string cpu_ceiling;
  std::string gpu_ceiling;
};

// What the kinds of feed use for `make`.
std::unique_ptr<Feed> resident_feed(PreparedInput& prepared, const VariantConfig& config, u64 items);
std::unique_ptr<Feed> copy_feed(PreparedInput& prepared, const VariantConfig& config, u64 items);
std::unique_ptr<Feed> pinned_ring_feed(PreparedInput& prepared, const VariantConfig& config, u64 items);
std::unique_ptr<Feed> cached_file_feed(PreparedInput& prepared, const VariantConfig& config, u64 items,
                                       ReadMethod method);
std::unique_ptr<Feed> cold_file_feed(PreparedInput& prepared, const VariantConfig& config, u64 items);

const std::vector<FeedKind>& all_feeds();

// Throws InputError, which lists the known names.
const FeedKind& find_feed(const std::string& name);

// Whether CUDA events time such a cell. The wall clock times all others.
bool timed_by_events(const FeedKind& feed, const VariantConfig& config);

// The feed of a cell that does not name one.
const FeedKind& standard_feed(const Variant& variant);

}  // namespace tally
