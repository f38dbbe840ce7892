#include "harness/record/repeat.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>

#include "harness/api/escape.hpp"

namespace tally {
namespace {

std::string shell_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=:,./@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string inside;
  for (const char c : word) inside += c == '\'' ? "'\\''" : std::string(1, c);
  return "'" + inside + "'";
}

}  // namespace

std::string repeat_command(const Json& row) {
  std::ifstream started("/proc/self/cmdline");
  std::string program = "tally";
  std::getline(started, program, '\0');
  const bool in_verify = row.contains("failed_case");
  std::string command = shell_word(program) + (in_verify ? " verify" : " bench");

  std::set<std::string> left_out = {"--matrix", "--shard", "--out", "--resume", "--overwrite", "--tuning"};
  const auto add = [&](const std::string& flag, const Json& value) {
    command += " " + flag + " " + shell_word(to_text(value));
    left_out.insert(flag);
  };
  add("--problem", row.at("problem"));
  add("--variant", row.at("variant"));
  if (!in_verify) {
    add("--feed", row.at("feed"));
    add("--threads", row.at("threads"));
  }
  if (!row.at("default_tuning")) {
    for (const std::string& setting : settings_of(row.at("tuning"))) add("--tuning", setting);
  }
  if (in_verify) {
    add("--case", row.at("failed_case"));
  } else if (!to_text(row.at("dataset")).starts_with("file:")) {
    add("--dataset", row.at("dataset"));
    for (const std::string& setting : settings_of(row.at("params"))) add("--param", setting);
    add("--size", row.at("size"));
  }

  // The other flags are copied from this run, since only they hold a file's path and its options.
  const std::set<std::string> for_verify = {"--timeout", "--device", "--load", "--large"};
  bool copying = false;
  for (std::string word; std::getline(started, word, '\0');) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag.starts_with("--")) copying = in_verify ? for_verify.contains(flag) : !left_out.contains(flag);
    if (copying) command += " " + shell_word(word);
  }
  return printable(command);
}

}  // namespace tally
