#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tally {

// Keeps keys in the order written.
using Json = nlohmann::ordered_json;

// For files that people may have edited. Throws InputError with the line and column, and refuses
// repeated keys and absurd nesting or numbers of keys.
Json parse_json(std::istream& in);

// A string without its quotes, or any other value as JSON.
inline std::string to_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// NAME=VALUE for each key of an object, such as a tuning or params.
std::vector<std::string> settings_of(const Json& object);

// On one line. Bytes that are not UTF-8 are replaced.
inline std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tally
