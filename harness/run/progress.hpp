// Shows progress on standard error: a bar with the time left on a terminal, and otherwise one line per cell.
#pragma once

#include <map>
#include <string>

#include "harness/machine/stopwatch.hpp"
#include "harness/matrix/cell.hpp"

namespace tally {

class Progress {
 public:
  // With `brief`, only a cell that fails gets a line.
  Progress(std::size_t cells, bool brief);

  void announce(const std::string& activity) const;
  void advance(const Cell& cell, double done);  // the share of its rounds
  void finish(const Cell& cell, const Json& row);
  void clear() const;

 private:
  void draw(const std::string& label) const;

  bool terminal_;
  bool brief_;
  std::size_t cells_;
  std::size_t finished_ = 0;
  std::size_t timed_ = 0;  // skipped cells take no time, so they say nothing about the pace
  std::map<std::string, double> begun_;
  Stopwatch watch_;
};

}  // namespace tally
