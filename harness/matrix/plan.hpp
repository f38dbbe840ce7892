// From a matrix and flags to the whole list of cells, before anything is timed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/matrix/group.hpp"

namespace tally {

struct Selection {
  std::string matrix;  // empty: quick, or one group made of the flags if they set any axis
  Words problems;      // narrows the matrix, as flags.variants does; the other axes replace its own
  Axes flags;
  std::optional<Recipe> input;  // a user's file
  bool input_streams = false;   // and whether it is of a kind that the file feeds read
  std::string backend = {};     // narrows the matrix too, unless empty
};

struct Plan {
  std::string matrix;       // the name to record: the matrix's, or "custom" once flags change it
  std::vector<Cell> cells;  // no two alike, and those of a problem and of a recipe together
};

// Throws InputError.
Plan make_plan(const Selection& selection);

// The named problems, or all.
std::vector<const Problem*> select_problems(const Words& names);

}  // namespace tally
