// Matrices as JSON files. docs/matrices.md has the format.
#pragma once

#include <string>
#include <vector>

#include "harness/matrix/group.hpp"

namespace tally {

// `name` is a path, or the name of a built-in matrix such as quick. Throws InputError.
std::vector<Group> read_matrix(const std::string& name);

}  // namespace tally
