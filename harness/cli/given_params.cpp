#include "harness/cli/given_params.hpp"

#include <algorithm>
#include <set>

#include "harness/api/registry.hpp"
#include "harness/matrix/values.hpp"

namespace tally::cli {

Params given_params(const Problem& problem, const Words& settings, const ProblemOptions& options) {
  Params params = standard_params(problem);
  std::set<std::string> given;
  const auto set = [&](const std::string& name, const ParamValue& value) {
    if (!given.insert(name).second) throw InputError(name + " is given twice, and takes one value here");
    params[name] = value;
  };
  for (const std::string& setting : settings) {
    const auto [name, value] = parse_setting("--param", setting);
    set(name, parse_param(problem, name, value));
  }
  for (const auto& [name, text] : options) {
    if (!text) continue;
    if (std::ranges::count(problem.options, name, &OptionSpec::name) == 0) {
      throw InputError(unknown_name("option of " + problem.name, name, names_of(problem.options)));
    }
    const bool numeric = params.contains(name) && std::holds_alternative<i64>(params.at(name));
    set(name, numeric ? parse_param(problem, name, *text) : *text);
  }
  return params;
}

}  // namespace tally::cli
