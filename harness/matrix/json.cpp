#include "harness/matrix/json.hpp"

#include <istream>
#include <set>

#include "harness/api/errors.hpp"

namespace tally {

// The checks have a pass of their own, which keeps nothing. A parser with a callback would take quadratic
// time to build a list of objects.
Json parse_json(std::istream& in) {
  using Event = Json::parse_event_t;
  constexpr int deepest = 64;
  constexpr std::size_t most_keys = 1000;                // an ordered object looks its keys up linearly
  std::vector<std::set<std::string>> keys(deepest + 1);  // of the open object at each depth
  const auto check = [&](int depth, Event event, const Json& key) {
    if (event == Event::object_start || event == Event::array_start) {
      if (depth == deepest) throw InputError("JSON nested more than " + std::to_string(deepest) + " deep");
      keys[depth + 1].clear();
    } else if (event == Event::key) {
      if (!keys[depth].insert(to_text(key)).second)
        throw InputError("the key " + excerpt(to_text(key)) + " stands twice in one object");
      if (keys[depth].size() > most_keys)
        throw InputError("an object has more than " + std::to_string(most_keys) + " keys");
    }
    return false;
  };
  std::string text;
  std::getline(in, text, '\0');  // where the parser stops too
  try {
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // starts with the library's code in brackets
    throw InputError("not valid JSON: " + printable(message.substr(message.find(' ') + 1, 200)));
  }
}

std::vector<std::string> settings_of(const Json& object) {
  std::vector<std::string> words;
  for (const auto& item : object.items()) words.push_back(item.key() + "=" + to_text(item.value()));
  return words;
}

}  // namespace tally
