#include "harness/matrix/cell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "harness/api/errors.hpp"
#include "harness/matrix/expected_time.hpp"

namespace tally {
namespace {

template <class Map>
std::string bracketed(const Map& settings) {
  std::vector<std::string> words;
  words.reserve(settings.size());
  for (const auto& [key, value] : settings) {
    words.push_back(key + "=" +
                    std::visit([](const auto& v) { return fmt::to_string(v); }, ParamValue(value)));
  }
  return words.empty() ? "" : printable(fmt::format("[{}]", fmt::join(words, ",")));
}

}  // namespace

std::string Cell::name() const {
  return fmt::format("{}/{}{}/{}{}/{}/{}/threads:{}", problem->name, entrant.variant->name,
                     bracketed(entrant.tuning), recipe.dataset, bracketed(recipe.params), recipe.size,
                     feed->name, entrant.threads);
}

double Cell::weight() const { return expected_seconds(*this); }

}  // namespace tally
