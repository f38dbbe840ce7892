#include "harness/python/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/api/registry.hpp"
#include "harness/api/share_folder.hpp"
#include "harness/python/instance.hpp"
#include "harness/python/interpreter.hpp"

namespace tally::python {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::map<std::string, std::string> hashes;  // by problem
std::vector<const Variant*> loaded;

// A link keeps its own name, which is the variant's.
fs::path resolved(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

// Each file with its problem. `own` is for a program that was built outside the checkout.
std::map<fs::path, std::string> files_in_folders() {
  std::map<fs::path, std::string> found;
  for (const Problem* problem : all_problems()) {
    for (const char* root : {"variants", "own"}) {
      std::error_code none;
      for (const auto& entry :
           fs::directory_iterator(share_folder() / "python" / root / problem->name / "python", none)) {
        const std::string name = entry.path().filename();
        if (name.ends_with(".py") && !name.starts_with('_') && !name.starts_with('.'))
          found.emplace(resolved(entry.path()), problem->name);
      }
    }
  }
  return found;
}

Variant variant_from(const json& said) {
  Variant variant;
  variant.problem = said.at("problem");
  variant.backend = said.at("backend") == "cuda" ? Backend::cuda : Backend::cpu;
  variant.summary = said.at("summary");
  for (const Summing sums : {Summing::float32, Summing::float64}) {
    if (said.at("sums") == name_of(sums)) variant.sums = sums;
  }
  variant.role = said.at("role") == "peer" ? Role::peer : Role::rival;
  variant.reproducible = said.at("reproducible");
  variant.own_threads = said.at("own_threads");
  variant.threaded = variant.own_threads || said.at("threaded");
  variant.uses_host = said.at("uses_host");
  variant.own_transfers = said.at("own_transfers");
  variant.refuses = said.at("refuses");
  for (const auto& item : said.at("tunables").items()) {
    std::vector<i64> values = item.value();
    const i64 standard = values.front();
    std::ranges::sort(values);
    variant.tunables.push_back({item.key(), standard, values});
  }
  variant.command = said.at("arrays") == "file";
  variant.library = printable(said.at("library").get<std::string>());
  variant.missing = printable(said.at("missing").get<std::string>());
  return variant;
}

const Variant* find_variant(const Problem& problem, const std::string& name) {
  const std::vector<const Variant*> all = variants_of(problem);
  const auto found = std::ranges::find(all, name, &Variant::name);
  return found == all.end() ? nullptr : *found;
}

const Variant* add(Variant variant, const fs::path& file) {
  const Problem& problem = find_problem(variant.problem);
  const std::string name = printable(file.stem().string());
  if (find_variant(problem, name) != nullptr || is_keyword(name))
    throw InputError(fmt::format("the name {} is taken in {}; rename the file", excerpt(name), problem.name));
  variant.python = true;
  variant.construct = [&problem, name, file](const AnySetup& setup, u64 capacity, Resources& resources) {
    return construct(file, *find_variant(problem, name), setup, capacity, resources);
  };
  add_variant(std::move(variant), file.string());
  return find_variant(problem, name);
}

}  // namespace

std::vector<const Variant*> load_variants(const std::vector<std::string>& files) {
  std::map<fs::path, std::string> all = files_in_folders();
  std::set<fs::path> given;
  for (const std::string& file : files) {
    if (!fs::is_regular_file(fs::canonical(file))) throw InputError(printable(file) + " is not a file");
    all.emplace(resolved(file), "");
    given.insert(resolved(file));
  }
  if (all.empty()) return {};

  std::vector<fs::path> paths;
  paths.reserve(all.size());
  for (const auto& [path, problem] : all) paths.push_back(path);
  json described;
  try {
    described = describe(paths);
  } catch (const Unavailable& error) {
    if (!files.empty()) throw InputError(std::string("--load ") + error.what());
    // Their traits cannot be read. As peers they stay out of the way unless they are asked for.
    for (const auto& [path, problem] : all) {
      Variant variant{{.summary = "Not loaded: it needs Python", .role = Role::peer}, problem};
      variant.missing = error.what();
      add(variant, path);
    }
    return {};
  }

  hashes = described.at("hashes");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    try {
      const json& said = described.at("variants").at(i);
      if (said.is_string()) throw InputError(printable(said.get<std::string>()));
      const Variant* const added = add(variant_from(said), paths[i]);
      if (given.contains(paths[i])) loaded.push_back(added);
    } catch (const InputError& error) {
      throw InputError(printable(paths[i].string()) + ": " + error.what());
    }
  }
  return loaded;
}

bool was_loaded(const Variant& variant) { return std::ranges::count(loaded, &variant) != 0; }

std::string hash_of_sources(const std::string& problem) { return hashes[problem]; }

}  // namespace tally::python
