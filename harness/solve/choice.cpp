#include "harness/solve/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/registry.hpp"
#include "harness/machine/device.hpp"

namespace tally {

Choice choose_variants(const Problem& problem, const std::optional<std::string>& name, bool gpu_first,
                       int threads) {
  const std::string role = name.value_or("champion");
  if (role != "champion" && role != "peer") {
    const std::vector<const Variant*> all = variants_of(problem);
    const auto found = std::ranges::find(all, role, &Variant::name);
    if (found == all.end()) throw InputError(unknown_name("variant", role, names_of(all)));
    return {{*found}, nullptr, threads};
  }
  Choice choice{select_variants(problem, {role}), nullptr, threads};
  if (choice.variants.empty())
    throw InputError(problem.name + " has no " + role + " in this build; name a --variant");
  if (gpu_first) {
    std::ranges::reverse(choice.variants);
  } else if (role == "champion" && choice.variants.size() == 2) {
    choice.challenger = choice.variants.back();
    choice.variants.pop_back();
  }
  return choice;
}

Entrant entrant_for(const Variant& variant, const Choice& choice, u64 bytes) {
  constexpr u64 bytes_a_thread = u64{1} << 20;  // fewer are done before a new thread has started
  const u64 threads = variant.threaded ? std::clamp<u64>(bytes / bytes_a_thread, 1, choice.threads) : 1;
  return {&variant, standard_tuning(variant), static_cast<int>(threads)};
}

void construct_first(const Choice& choice, const std::function<void(const Variant&)>& construct) {
  for (const Variant* variant : choice.variants) {
    try {
      return construct(*variant);
    } catch (const Unavailable& error) {
      const std::string why = variant->name + ": " + error.what();
      if (variant == choice.variants.back()) throw InputError(why);
      note("passed over " + why);
    }
  }
}

std::string describe_run(const Entrant& entrant, const std::string& feed) {
  const std::string place = entrant.uses_gpu() ? device::describe().model
                                               : fmt::format("the CPU ({} thread{})", entrant.threads,
                                                             entrant.threads == 1 ? "" : "s");
  return fmt::format("{} on {}, feed {}", entrant.variant->name, place, feed);
}

}  // namespace tally
