#include "harness/solve/division.hpp"

#include <algorithm>

#include "harness/api/readers.hpp"
#include "harness/feeds/supply.hpp"

namespace tally {

Division::Division(const Problem& problem, AnyData data, int count)
    : problem_(problem), data_(std::move(data)) {
  std::vector<std::byte> seen;
  const Peek peek = [&](u64 first, u64 last) {
    if (!data_.reader) return problem.slice(data_.input, first, last);
    // A look is at most four times as long as the one before, in which there was no place to cut.
    if ((last - first) * problem.item_bytes() > 4 * longest_window_bytes)
      throw uncut(last - (last - first) / 4, (last - first) / 4);
    seen.resize((last - first) * problem.item_bytes());
    data_.reader->read(first * problem.item_bytes(), {seen.data(), seen.size()});
    return problem.from_bytes({seen.data(), seen.size()});
  };
  if (data_.reader) {
    data_.reader = with_size(std::move(data_.reader));
    const u64 bytes = data_.reader->size().value_or(0);
    check_whole_items(data_.reader->name(), bytes, problem.item_bytes());
    items_ = bytes / problem.item_bytes();
  } else {
    items_ = problem.items(data_.input);
  }
  for (u64 base = 0, left = count;; --left) {
    const auto [cut, last] =
        cut_piece(problem, data_.setup, peek, base, items_, ceil_div(items_ - base, left), items_);
    pieces_.push_back({base, cut, {}});
    if (last) return;
    base += cut.advance;
  }
}

AnyData Division::data_of(std::size_t piece) const {
  const u64 base = pieces_[piece].base;
  const u64 items = pieces_[piece].cut.take;
  AnyData data = data_;
  if (data.reader) {
    data.reader = part_of(data.reader, base * problem_.item_bytes(), items * problem_.item_bytes());
  } else {
    data.input = problem_.slice(data.input, base, base + items);
  }
  return data;
}

AnyResult Division::start_of_merge() const {
  return problem_.reference(data_.setup, problem_.slice(data_.input, 0, 0));
}

}  // namespace tally
