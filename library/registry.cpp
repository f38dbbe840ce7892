#include "library/registry.hpp"

#include <stdexcept>

namespace tally {
namespace {

std::vector<Variant>& champions() {
  static std::vector<Variant> all;
  return all;
}

}  // namespace

bool add_variant(Variant variant, std::string_view /*file*/) {
  if (variant.role == Role::champion) champions().push_back(std::move(variant));
  return true;
}

const Variant& library::champion_of(std::string_view problem, Backend backend) {
  for (const Variant& champion : champions()) {
    if (champion.problem == problem && champion.backend == backend) return champion;
  }
  throw std::logic_error("the library has no champion of " + std::string(problem) + " for this back end");
}

}  // namespace tally
