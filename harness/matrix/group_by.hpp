#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace tally {

// The items with equal keys together, in order of first appearance. No group is empty.
template <class T, class KeyOf>
std::vector<std::vector<T>> group_by(const std::vector<T>& items, KeyOf key_of) {
  std::vector<std::decay_t<std::invoke_result_t<KeyOf, T>>> keys;
  std::vector<std::vector<T>> groups;
  for (const T& item : items) {
    const auto key = std::invoke(key_of, item);
    const std::size_t index = std::ranges::find(keys, key) - keys.begin();
    if (index == keys.size()) keys.push_back(key);
    (index == groups.size() ? groups.emplace_back() : groups[index]).push_back(item);
  }
  return groups;
}

}  // namespace tally
