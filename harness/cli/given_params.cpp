// Turns --param and a problem's own flags into its params.

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "harness/api/registry.hpp"
#include "harness/cli/commands.hpp"
#include "harness/record/context.hpp"

namespace tally::cli {
namespace {

void set_once(Params& params, const std::string& name, const ParamValue& value) {
  if (!params.emplace(name, value).second)
    throw InputError(name + " is given twice, and takes one value here");
}

Params parse_settings(const Problem& problem, const Sweeps& settings) {
  Params params;
  for (const auto& [name, values] : settings) {
    for (const std::string& value : values) set_once(params, name, parse_param(problem, name, value));
  }
  return params;
}

}  // namespace

Params dataset_params(const Problem& problem, const Sweeps& settings) {
  Params params = parse_settings(problem, settings);
  params.merge(standard_params(problem));
  return params;
}

Params file_params(const Problem& problem, const Sweeps& settings, const ProblemOptions& options) {
  Params params = parse_settings(problem, settings);
  Params standard = standard_params(problem);
  for (const ParamSpec& spec : problem.params) {
    if (!spec.datasets_only) continue;
    if (params.contains(spec.name))
      throw InputError("--param " + spec.name + " is for datasets; see --help for the options of a file");
    standard.erase(spec.name);
  }
  for (const auto& [name, values] : options) {
    if (values.empty()) continue;
    const auto spec = std::ranges::find(problem.options, name, &OptionSpec::name);
    if (spec == problem.options.end())
      throw InputError(unknown_name("option of " + problem.name, name, names_of(problem.options)));
    if (values.size() > 1 && !spec->repeats)
      throw InputError("--" + name + " is given twice, and " + problem.name + " takes one");
    const std::string text = fmt::to_string(fmt::join(values, "\n"));
    set_once(params, name, standard.contains(name) ? parse_param(problem, name, text) : text);
  }
  params.merge(standard);
  return params;
}

Params shown_params(const Problem& problem, Params params) {
  for (const OptionSpec& spec : problem.options) {
    const auto found = params.find(spec.name);
    auto* const text = found == params.end() ? nullptr : std::get_if<std::string>(&found->second);
    if (text == nullptr) continue;
    if (spec.value_name == "FILE") *text = std::filesystem::path(*text).filename();
    if (spec.repeats) std::ranges::replace(*text, '\n', ';');
    *text = truncated(*text);
  }
  return params;
}

}  // namespace tally::cli
