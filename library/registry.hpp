// The champions that the library was linked with. They register themselves, as they do in the program.
#pragma once

#include "harness/api/variant.hpp"

namespace tally::library {

const Variant& champion_of(std::string_view problem, Backend backend);

}  // namespace tally::library
