// A matrix file, expanded into cells and split into shards.

#include <algorithm>
#include <set>

#include "fuzz/target.hpp"
#include "harness/matrix/plan.hpp"
#include "harness/matrix/shard.hpp"

namespace tally::fuzz {
namespace {

// One variant of each kind that matrix expansion treats differently. None is ever constructed.
bool add_variants() {
  const auto add = [](const char* name, Backend backend, Traits traits) {
    const auto construct = [](const AnySetup&, u64, Resources&) { return std::unique_ptr<Instance>(); };
    return add_variant({std::move(traits), "linear_binning", backend, construct}, name);
  };
  return add("serial", Backend::cpu, {}) &&
         add("threaded", Backend::cpu, {.summary = "", .role = Role::champion, .threaded = true}) &&
         add("tuned", Backend::cuda, {.summary = "", .tunables = {{"block", 64, {64, 128}}}}) &&
         add("own", Backend::cuda, {.summary = "", .role = Role::peer, .own_transfers = true});
}

void check(std::string_view input) {
  [[maybe_unused]] static const bool added = add_variants();
  Plan plan;
  if (!accepted([&] { plan = make_plan({scratch_file("matrix.json", input), {}, {}, {}}); })) return;
  std::set<std::string> names;
  for (const Cell& cell : plan.cells)
    require(names.insert(cell.name()).second && is_printable(cell.name()), "a cell has a bad name");
  const auto count = static_cast<int>(1 + input.size() % std::min<std::size_t>(names.size(), 16));
  const std::vector<int> owners = split_into_shards(plan.cells, count);
  const std::set<int> shards(owners.begin(), owners.end());
  require(owners.size() == names.size() && *shards.begin() == 1 && *shards.rbegin() == count &&
              std::ssize(shards) == count,
          "a cell has no shard, or a shard no cell");
}

TALLY_FUZZ(check);

}  // namespace
}  // namespace tally::fuzz
