#pragma once

#include <algorithm>
#include <fstream>

#include "harness/api/replace_file.hpp"
#include "harness/record/context.hpp"
#include "harness/record/rows.hpp"

namespace tally::profiling {

// A problem's file. Profiles that the same program made on the same machine stay, unless their cell runs
// again. A run that finds no limit, as one without ncu, replaces a stored limit only if the variant failed.
class ProfileFile {
 public:
  ProfileFile(const std::filesystem::path& folder, const Json& context, bool overwrite)
      : path_(folder / "profiles" / (to_text(context.at("problem")) + ".json")),
        file_{{"context", context}, {"profiles", Json::array()}} {
    std::ifstream in(path_);
    if (!in || overwrite) return;
    try {
      const Json before = parse_json(in);
      check_resumable(before.at("context"), context);
      for (const Json& profile : before.at("profiles")) add(profile);
      file_.at("context")["ceilings"] = before.at("context").at("ceilings");
    } catch (const std::exception& error) {
      throw InputError(printable(path_.string()) + " cannot be added to: " + error.what() +
                       "; choose another --out, or add --overwrite");
    }
  }

  void add(const Json& profile) {
    Json& profiles = file_.at("profiles");
    const auto same =
        std::ranges::find(profiles, profile.at("name"), [](const Json& each) { return each.at("name"); });
    if (same == profiles.end()) return profiles.push_back(profile);
    const bool loses_limit = same->contains("limit") && !profile.contains("limit");
    if (is_failure(profile) || (is_measured(profile) && !loses_limit)) *same = profile;
  }

  void write(const Json& ceilings) {
    file_.at("context")["ceilings"].update(ceilings);
    std::filesystem::create_directories(path_.parent_path());
    replace_file(path_, [&](std::ostream& out) {
      out << file_.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
    });
  }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Json file_;
};

}  // namespace tally::profiling
