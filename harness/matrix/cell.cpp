#include "harness/matrix/cell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "harness/api/errors.hpp"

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
  return fmt::format("{}/{}{}/{}{}/{}/{}/threads:{}", problem->name, config.variant->name,
                     bracketed(config.tuning), input.dataset, bracketed(input.params), input.size, feed->name,
                     config.threads);
}

std::vector<Cells> group_adjacent(Cells cells, const std::function<bool(const Cell&, const Cell&)>& alike) {
  std::vector<Cells> groups;
  for (std::size_t first = 0, end = 1; end <= cells.size(); ++end) {
    if (end < cells.size() && alike(cells[first], cells[end])) continue;
    groups.push_back(cells.subspan(first, end - first));
    first = end;
  }
  return groups;
}

std::vector<Cells> group_by_input(Cells cells) {
  return group_adjacent(
      cells, [](const Cell& a, const Cell& b) { return a.problem == b.problem && a.input == b.input; });
}

}  // namespace tally
