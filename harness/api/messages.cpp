#include "harness/api/messages.hpp"

#include <unistd.h>

#include <cstdio>

#include "harness/api/escape.hpp"

namespace tally {
namespace {

void (*warning_handler)(std::string_view) = [](std::string_view message) {
  note("warning: " + std::string(message));
};

}  // namespace

void note(std::string_view message) {
  // On a terminal the line may hold a progress bar, which is drawn again afterwards.
  const std::string line = (isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") + std::string(message) + '\n';
  std::fputs(line.c_str(), stderr);
}

void warn(std::string_view message) { warning_handler(message); }
void redirect_warnings(void (*handler)(std::string_view)) { warning_handler = handler; }

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& known) {
  std::string message = "unknown " + std::string(kind) + ' ' + excerpt(name);
  for (std::size_t i = 0; i < known.size(); ++i) message += (i == 0 ? "; known: " : ", ") + known[i];
  return known.empty() ? message + "; there are none" : message;
}

}  // namespace tally
