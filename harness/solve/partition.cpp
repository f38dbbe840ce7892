#include "harness/solve/partition.hpp"

#include "harness/api/readers.hpp"
#include "harness/feeds/input_source.hpp"

namespace tally {

Partition::Partition(const Problem& problem, AnyData data, int count)
    : problem_(problem), data_(std::move(data)) {
  std::vector<std::byte> seen;
  const Fetch fetch = [&](u64 first, u64 last) {
    if (!data_.reader) return problem.slice(data_.input, first, last);
    // Each fetch is at most four times as long as the previous one, which had no place to cut.
    if ((last - first) * problem.item_bytes() > 4 * longest_window_bytes)
      throw no_place_to_cut(last - (last - first) / 4, (last - first) / 4);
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
  u64 pieces_left = count;
  pieces_ = split(problem, data_.setup, fetch, items_,
                  [&](u64 base) { return ceil_div(items_ - base, pieces_left--); });
}

AnyData Partition::data_of(const Piece& piece) const {
  const u64 base = piece.base;
  const u64 items = piece.cut.take;
  AnyData data = data_;
  if (data.delegated) {
    data.delegated = [=, whole = data.delegated](u64 first, u64 count, const Delegate& delegate) {
      return whole(base + first, std::min(count, items - first), delegate);
    };
  }
  if (data.reader) {
    data.reader = part_of(data.reader, base * problem_.item_bytes(), items * problem_.item_bytes());
  } else {
    data.input = problem_.slice(data.input, base, base + items);
  }
  return data;
}

}  // namespace tally
