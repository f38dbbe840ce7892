// Notes and warnings for the user.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tally {

// One line on standard error.
void note(std::string_view message);
void warn(std::string_view message);

// Sends warnings to `handler` instead. Call it before any thread starts.
void redirect_warnings(void (*handler)(std::string_view message));

// "unknown <kind> '<name>'; known: a, b, c"
std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known);

}  // namespace tally
