// Contract::slice has its own file because the CPU champion calls it, so the library must link it.

#include <algorithm>

#include "variants/portfolio_value/contract.hpp"

namespace tally::portfolio_value {
namespace {

// The portfolio that holds a position, or the last portfolio for the position past the end.
u64 portfolio_of(const Input& host, u64 position) {
  const u64* const starts = host.offsets.data();
  return std::upper_bound(starts + 1, starts + host.portfolios(), host.first_position + position) - starts -
         1;
}

}  // namespace

Input Contract::slice(const Input& host, u64 first, u64 last) {
  last = std::min(last, host.positions());
  first = std::min(first, last);
  if (host.positions() == 0) return host;
  const u64 words = host.names.size() / host.positions();
  const u64 lowest = first == 0 ? 0 : portfolio_of(host, first);
  return {host.names.slice(first * words, last * words), host.weights.slice(first, last),
          host.offsets.slice(lowest, portfolio_of(host, last) + 2), host.first_position + first};
}

}  // namespace tally::portfolio_value
