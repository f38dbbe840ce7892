// A group of a matrix: lists of values, whose every combination is a cell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/matrix/cell.hpp"

namespace tally {

using Words = std::vector<std::string>;

// As written in a file or in flags. An empty list is that axis's default.
struct Axes {
  Words variants;                       // all
  Words datasets;                       // the problem's first; "*" is all
  std::map<std::string, Words> params;  // the standard values
  Words sizes;                          // 16 MiB
  Words feeds;                          // resident
  Words threads;                        // all
  std::map<std::string, Words> tuning;  // the standard values; only variants with these tunables run
  std::optional<double> budget;
  std::optional<double> refine;

  // Takes every axis that `other` sets, but for the variants.
  void override_with(const Axes& other);
};

struct Group {
  std::string place;  // for messages: the file, and the group's number
  const Problem* problem = nullptr;
  Axes axes;
};

// `input`, if given, stands for the datasets, params and sizes. Throws InputError.
std::vector<Cell> expand(const Group& group, const std::optional<Recipe>& input = {});

}  // namespace tally
