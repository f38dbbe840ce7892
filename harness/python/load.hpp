// Adds Python variants to the registry. A file is read here, and run only when its variant is constructed.
#pragma once

#include <string>
#include <vector>

#include "harness/api/variant.hpp"

namespace tally::python {

// Registers the variants in the problems' `python` folders and in `files`, and returns those of `files`. Call
// it once. Throws InputError.
std::vector<const Variant*> load_variants(const std::vector<std::string>& files);

bool was_loaded(const Variant& variant);  // from `files`

// Covers the Python files that were found for a problem. Empty if there are none.
std::string hash_of_sources(const std::string& problem);

}  // namespace tally::python
