// The contract members that are common to all problems whose input is an array of bytes.
#pragma once

#include <string_view>

#include "harness/api/contract.hpp"

namespace tally {

using Bytes = Span<const u8>;

inline std::string_view as_chars(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct TextInput {
  Bytes text;
};

struct TextContract {
  using Input = TextInput;

  static auto columns(Input& input) { return std::tie(input.text); }
  static FieldList input_fields(Input input) { return {field("text", input.text)}; }
  static u64 items(Input input) { return input.text.size(); }
  static Input slice(Input input, u64 first, u64 last) { return {input.text.slice(first, last)}; }
  static double error_limit(Summing) { return 0; }
};

}  // namespace tally
