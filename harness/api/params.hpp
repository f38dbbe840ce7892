// Named values that shape a dataset, or that say how to read a user's file.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "harness/api/types.hpp"

namespace tally {

using ParamValue = std::variant<i64, std::string>;
using Params = std::map<std::string, ParamValue>;

// A dataset parameter: a whole number in [lowest, highest], or one of `choices`.
struct ParamSpec {
  std::string name;
  ParamValue standard;
  i64 lowest = 0;
  i64 highest = 0;
  std::vector<std::string> choices = {};
  bool datasets_only = false;     // it means nothing for a user's file, so an option may share its name
  std::string only_dataset = {};  // the one dataset that it shapes, if it is not all of them
  i64 step = 1;                   // the number is a multiple of this
};

// A flag of `tally solve` and `tally bench --input`. Its words reach the problem as one string
// param, joined by spaces; a flag named after a numeric ParamSpec sets that number.
struct OptionSpec {
  std::string name;
  std::string value_name;  // FILE marks a path, of which results keep only the last part
  std::string help;
  int words = 1;               // 0 for a switch, whose param is "" if it is given
  std::string lone_word = {};  // one that stands alone, where the flag otherwise takes several
  bool repeats = false;        // it may be given several times; text_params() gives them all
  bool for_output = false;     // it says where `solve` writes, so `bench` does not take it
};

inline i64 number_param(const Params& params, const std::string& name) {
  return std::get<i64>(params.at(name));
}

// Null if the flag was not given.
inline const std::string* text_param(const Params& params, const std::string& name) {
  const auto found = params.find(name);
  return found == params.end() ? nullptr : &std::get<std::string>(found->second);
}

// The values of a flag that repeats. In the param they are lines.
inline std::vector<std::string> text_params(const Params& params, const std::string& name) {
  const std::string* const all = text_param(params, name);
  std::vector<std::string> values(all == nullptr ? 0 : 1);
  for (const char c : all == nullptr ? "" : *all) {
    if (c == '\n') {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  return values;
}

}  // namespace tally
