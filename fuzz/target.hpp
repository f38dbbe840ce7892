// What a fuzz target is, and the checks that targets share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/api/errors.hpp"

namespace tally::fuzz {

using Target = void (*)(std::string_view input);

// Under the stem of its file's name.
bool add_target(Target target, const char* file);

// Unless the condition holds, ends the run with a finding.
void require(bool condition, std::string_view what);

// Whether it is UTF-8 with no control character, as judged without the code under test.
bool is_printable(std::string_view text);

// Whether `parse` took its input. It may refuse only in the ways that become exit 2 or a skip, and with
// a message that is safe on a terminal.
template <class Parse>
bool accepted(Parse parse) {
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    require(is_printable(error.what()), error.what());
  } catch (const Unavailable& error) {
    require(is_printable(error.what()), error.what());
  }
  return false;
}

// Takes all up to the first `end` off `input`, and drops that.
std::string take(std::string_view& input, char end);

// A folder of this process's own.
const std::filesystem::path& scratch_folder();

// Replaces a file in it, and returns its path.
std::string scratch_file(const std::filesystem::path& name, std::string_view bytes);

}  // namespace tally::fuzz

#define TALLY_FUZZ(function) \
  [[maybe_unused]] const bool target_added = ::tally::fuzz::add_target(function, __FILE__)
