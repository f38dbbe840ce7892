#include "harness/feeds/feed.hpp"

#include <algorithm>

#include "harness/api/registry.hpp"

namespace tally {
namespace {

bool makes_own_transfers(const Problem&, const Variant& variant) { return variant.own_transfers; }
bool is_command(const Problem&, const Variant& variant) { return variant.command; }
bool needs_feeding(const Problem&, const Variant& variant) {
  return !variant.own_transfers && !variant.command;
}
bool on_gpu(const Problem& problem, const Variant& variant) {
  return needs_feeding(problem, variant) && variant.backend == Backend::cuda;
}
bool one_column(const Problem& problem, const Variant& variant) {
  return needs_feeding(problem, variant) && problem.item_bytes() != 0;
}

template <ReadMethod method>
FeedKind cached_file(const char* name) {
  const auto make = [](PreparedInput& prepared, const VariantConfig& config, u64 items) {
    return cached_file_feed(prepared, config, items, method);
  };
  return {name, one_column, make, "file_read", "host_to_device"};
}

}  // namespace

const std::vector<FeedKind>& all_feeds() {
  static const std::vector<FeedKind> kinds = {
      {"resident", needs_feeding, resident_feed, "host_read", "device_read"},
      {"copy", on_gpu, copy_feed, "", "host_to_device"},
      {"pinned_ring", on_gpu, pinned_ring_feed, "", "host_to_device"},
      {"own", makes_own_transfers, resident_feed, "", "host_to_device"},
      {"command", is_command, resident_feed, "file_read", ""},
      cached_file<ReadMethod::chars>("file_chars"),
      cached_file<ReadMethod::blocks>("file_blocks"),
      cached_file<ReadMethod::mapped>("file_mmap"),
      cached_file<ReadMethod::parallel>("file_parallel"),
      {"file_cold", one_column, cold_file_feed, "", ""}};
  return kinds;
}

const FeedKind& find_feed(const std::string& name) {
  const auto found = std::ranges::find(all_feeds(), name, &FeedKind::name);
  if (found == all_feeds().end()) throw InputError(unknown_name("feed", name, names_of(all_feeds())));
  return *found;
}

const FeedKind& standard_feed(const Variant& variant) {
  return find_feed(variant.command ? "command" : variant.own_transfers ? "own" : "resident");
}

}  // namespace tally
