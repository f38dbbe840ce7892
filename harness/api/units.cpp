#include "harness/api/units.hpp"

#include <array>
#include <charconv>

namespace tally {
namespace {

std::string with_unit(double value, int decimals, const char* unit) {
  std::array<char, 320> digits{};  // enough for the largest double
  char* const end =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr;
  return std::string(digits.data(), end) + ' ' + unit;
}

}  // namespace

std::string format_bytes(u64 bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  while (unit + 1 < units.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const u64 step = u64{1} << (10 * unit);
  return with_unit(static_cast<double>(bytes) / static_cast<double>(step), bytes % step == 0 ? 0 : 1,
                   units[unit]);
}

std::string format_duration(double ns) {
  constexpr std::array units = {"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && ns >= 999.5; ++unit) ns /= 1000;
  return with_unit(ns, ns < 9.995 ? 2 : ns < 99.95 ? 1 : 0, units[unit]);
}

}  // namespace tally
