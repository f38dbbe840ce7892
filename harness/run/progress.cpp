#include "harness/run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "harness/record/rows.hpp"

namespace tally {
namespace {

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

std::string outcome_of(const Json& row) {
  if (!is_measured(row)) return why_unmeasured(row);
  return format_duration(row.at("real_time")) + (row.at("status") == "ok" ? "" : ", inaccurate");
}

}  // namespace

Progress::Progress(std::size_t cells, bool brief)
    : terminal_(isatty(STDERR_FILENO) != 0), brief_(brief), cells_(cells) {}

void Progress::announce(const std::string& activity) const {
  if (terminal_) return draw(activity);
  note(brief_ ? fmt::format("[{}/{}] {}", finished_, cells_, activity) : activity);
}

void Progress::advance(const Cell& cell, double done) {
  begun_[cell.name()] = done;
  if (terminal_) draw(cell.name());
}

void Progress::finish(const Cell& cell, const Json& row) {
  begun_.erase(cell.name());
  ++finished_;
  if (is_measured(row)) ++timed_;
  if ((!terminal_ && !brief_) || is_failure(row))
    note(fmt::format("[{}/{}] {}: {}", finished_, cells_, cell.name(), outcome_of(row)));
  if (terminal_) draw(cell.name());
}

void Progress::clear() const {
  if (terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::draw(const std::string& label) const {
  constexpr std::size_t bar_width = 20;
  double begun = 0;
  for (const auto& entry : begun_) begun += entry.second;
  const double left = static_cast<double>(cells_ - finished_) - begun;
  const double timed = static_cast<double>(timed_) + begun;
  const auto filled = static_cast<std::size_t>(timed == 0 ? 0 : bar_width * timed / (timed + left));
  // The estimate starts as if eight cells had taken two seconds, and moves to this machine's pace.
  const auto seconds = static_cast<u64>(left * (watch_.seconds() + 2) / (timed + 8));
  std::string line = fmt::format("[{:-<{}}] {}/{} {}:{:02} left  {}", std::string(filled, '#'), bar_width,
                                 finished_, cells_, seconds / 60, seconds % 60, label);
  line.resize(std::min(line.size(), terminal_width() - 1));
  std::fputs(("\r\033[K" + line).c_str(), stderr);
}

}  // namespace tally
