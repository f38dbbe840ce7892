#include "harness/record/json.hpp"

#include <istream>
#include <set>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally {

Json parse_json(std::istream& in) {
  constexpr int deepest = 64;
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > deepest) throw InputError("JSON nested more than " + std::to_string(deepest) + " deep");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw InputError("the key " + excerpt(value.get<std::string>()) + " stands twice in one object");
    }
    return true;
  };
  try {
    return Json::parse(in, watch);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // starts with the library's code in brackets
    throw InputError("not valid JSON: " + printable(message.substr(message.find(' ') + 1, 200)));
  }
}

}  // namespace tally
