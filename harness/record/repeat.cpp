#include "harness/record/repeat.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>
#include <vector>

namespace tally {
namespace {

using Words = std::vector<std::string>;

std::string quoted(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=:,./@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string inside;
  for (const char c : word) inside += c == '\'' ? "'\\''" : std::string(1, c);
  return "'" + inside + "'";
}

class Command {
 public:
  explicit Command(const std::string& name) {
    std::ifstream started("/proc/self/cmdline");
    for (std::string word; std::getline(started, word, '\0');) given_.push_back(word);
    text_ = quoted(given_.empty() ? "tally" : given_.front()) + " " + name;
  }

  void add(const std::string& word) { text_ += " " + quoted(word); }
  void add(const std::string& flag, const Json& value) {
    add(flag);
    add(to_text(value));
  }
  void add_settings(const std::string& flag, const Json& settings) {
    for (const auto& item : settings.items()) add(flag, item.key() + "=" + to_text(item.value()));
  }

  // Adds the flags that this run was given and `wanted` accepts, with their values.
  template <class Wanted>
  void add_given(Wanted wanted) {
    bool copying = false;
    for (std::size_t i = 2; i < given_.size(); ++i) {
      if (given_[i].starts_with("--")) copying = wanted(given_[i].substr(0, given_[i].find('=')));
      if (copying) add(given_[i]);
    }
  }

  const std::string& text() const { return text_; }

 private:
  Words given_;
  std::string text_;
};

Json changed_tuning(const Json& row) { return row.at("default_tuning") ? Json::object() : row.at("tuning"); }

std::string bench_command(const Json& row) {
  Command command("bench");
  for (const std::string key : {"problem", "variant", "feed", "threads"})
    command.add("--" + key, row.at(key));
  command.add_settings("--tuning", changed_tuning(row));
  // The row supplies these flags. The others are copied, since only they hold a file's path and its options.
  std::set<std::string> replaced = {"--problem", "--variant", "--feed", "--threads", "--tuning",
                                    "--matrix",  "--shard",   "--out",  "--resume",  "--overwrite"};
  if (!row.at("dataset").get<std::string>().starts_with("file:")) {
    command.add("--dataset", row.at("dataset"));
    command.add_settings("--param", row.at("params"));
    command.add("--size", row.at("size"));
    replaced.insert({"--dataset", "--param", "--size"});
  }
  command.add_given([&](const std::string& flag) { return !replaced.contains(flag); });
  return command.text();
}

}  // namespace

std::string verify_command(const std::string& problem, const std::string& variant, const Json& tuning,
                           const std::string& failed_case, bool large) {
  Command command("verify");
  command.add("--problem", problem);
  command.add("--variant", variant);
  command.add_settings("--tuning", tuning);
  command.add("--case", failed_case);
  if (large) command.add("--large");
  command.add_given(
      [](const std::string& flag) { return flag == "--timeout" || flag == "--device" || flag == "--load"; });
  return command.text();
}

std::string repeat_command(const Json& row) {
  if (!row.contains("failed_case")) return bench_command(row);
  return verify_command(row.at("problem"), row.at("variant"), changed_tuning(row), row.at("failed_case"));
}

}  // namespace tally
