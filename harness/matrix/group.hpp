// A group in a matrix has a list of values for each axis. Every combination of them is a cell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/matrix/cell.hpp"

namespace tally {

using Words = std::vector<std::string>;

// The values as written in a file or in flags. An empty list means the default that is noted beside it.
struct Axes {
  Words variants;                       // all but the Python peers
  Words backends;                       // both
  Words datasets;                       // the problem's first; "*" is all
  std::map<std::string, Words> params;  // the standard values
  Words sizes;                          // 16 MiB
  Words feeds;                          // resident
  Words threads;                        // all
  std::map<std::string, Words> tuning;  // the standard values; only variants with these tunables run
  std::optional<double> budget;
  std::optional<double> refine;

  // Replaces every axis that `other` sets, except the variants and the back ends.
  void override_with(const Axes& other);
};

struct Group {
  std::string place;  // for messages: the file, and the group's number
  const Problem* problem = nullptr;
  Axes axes;
};

// A user's file, given as `input`, replaces the datasets, params and sizes. Throws InputError.
std::vector<Cell> expand(const Group& group, const std::optional<InputSpec>& input = {});

}  // namespace tally
