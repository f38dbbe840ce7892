// The names and types under which a Python variant sees a problem's setup, input and output.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "harness/api/buffer.hpp"

namespace tally {

struct Field {
  std::string name;
  std::string type = {};  // NumPy's name for an array's element, or empty for a number
  u64 width = 1;          // elements in a row
  Span<const std::byte> bytes = {};
  Memory* buffer = nullptr;  // of an output
  bool grows = false;        // the variant sets its length
  u64 number = 0;
};
using FieldList = std::vector<Field>;

inline Field field(const char* name, u64 number) {
  Field made{name};
  made.number = number;
  return made;
}

// An array of numbers. Name the `Element` to show an array of structs as rows. Integers of over one byte are
// shown as signed, since PyTorch has few operations on unsigned ones.
template <class Element = void, class T>
Field field(const char* name, Span<T> span) {
  using Number = std::conditional_t<std::is_void_v<Element>, T, Element>;
  constexpr u64 row_bytes = sizeof(T);
  static_assert(std::is_arithmetic_v<Number> && row_bytes % sizeof(Number) == 0);
  const std::string kind = std::is_floating_point_v<Number> ? "float" : sizeof(Number) == 1 ? "uint" : "int";
  return {name,
          kind + std::to_string(8 * sizeof(Number)),
          row_bytes / sizeof(Number),
          {reinterpret_cast<const std::byte*>(span.data()), span.size_bytes()}};
}

template <class Element = void, class T>
Field field(const char* name, Buffer<T>& buffer) {
  Field made = field<Element>(name, buffer.span());
  made.buffer = &buffer;
  return made;
}

inline Field growing(Field output) {
  output.grows = true;
  return output;
}

}  // namespace tally
