// Checks of what callers pass. Each throws InputError, naming the parameter as tallybench.h does.
#pragma once

#include <string>

#include "harness/api/errors.hpp"
#include "harness/api/span.hpp"

namespace tally::library {

// More bytes than a process can address, and far fewer than a negative length turns into.
inline constexpr u64 longest_array = u64{1} << 48;

inline void require_address(const char* name, const void* address, u64 alignment) {
  if (address == nullptr) throw InputError(std::string(name) + " is null");
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0)
    throw InputError(std::string(name) + " is not aligned to " + std::to_string(alignment) + " bytes");
}

template <class T>
T& required(const char* name, T* pointer) {
  require_address(name, static_cast<const void*>(pointer), alignof(T));
  return *pointer;
}

inline void require_range(const char* name, u64 value, u64 lowest, u64 highest) {
  if (value >= lowest && value <= highest) return;
  throw InputError(std::string(name) + " is " + std::to_string(static_cast<i64>(value)) +
                   ", and must be from " + std::to_string(lowest) + " to " + std::to_string(highest));
}

// The start of an array of T, where T may be the champions' twin of the caller's type.
template <class T>
using Address = std::conditional_t<std::is_const_v<T>, const void*, void*>;

// An empty array's address means nothing.
template <class T>
Span<T> checked_array(const char* name, Address<T> data, u64 count) {
  if (count == 0) return {};
  if (count > longest_array / sizeof(T)) {
    throw InputError(std::string(name) + " cannot have " + std::to_string(count) +
                     " elements; was its length negative?");
  }
  require_address(name, data, alignof(T));
  return {static_cast<T*>(data), count};
}

}  // namespace tally::library
