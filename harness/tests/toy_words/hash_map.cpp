// A hash map, copied out to a list that grows.

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "harness/tests/toy_words/contract.hpp"

namespace tally::toy_words {

void count_words(std::string_view text, Contract::Output& host) {
  std::unordered_map<std::string_view, u64> counts;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    if (!word.empty()) ++counts[word];
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  u64 used = 0;
  u64 letters = 0;
  for (const auto& [word, count] : counts) {
    if (used == host.entries.size()) host.entries.resize(2 * used);
    if (letters + word.size() > host.letters.size()) host.letters.resize(2 * (letters + word.size()));
    std::ranges::copy(word, &host.letters[letters]);
    host.entries[used++] = {letters, word.size(), count};
    letters += word.size();
  }
  host.used[0] = used;
  static u64 calls = 0;
  if (used != 0) std::swap(host.entries[0], host.entries[++calls % used]);
}

namespace {

struct HashMap {
  HashMap(const Contract::Setup&, u64, Resources&) {}
  void operator()(Contract::Input input, Contract::Output& output, Stream) {
    // Tests use this to suspend a run in the middle of a cell, as Ctrl-Z would.
    if (suspend_at_ != nullptr && suspend_at_ == std::to_string(input.text.size()) &&
        !std::exchange(suspended_, true))
      kill(0, SIGSTOP);
    count_words({input.text.data(), input.text.size()}, output);
  }

 private:
  const char* suspend_at_ = std::getenv("TALLY_TEST_SUSPEND_AT_SIZE");
  bool suspended_ = false;
};

TALLY_VARIANT(HashMap, .summary = "A hash map", .role = Role::champion, .reproducible = true);

}  // namespace
}  // namespace tally::toy_words
