#include "harness/matrix/shard.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "harness/matrix/expected_time.hpp"
#include "harness/matrix/values.hpp"

namespace tally {
namespace {

using Cells = std::span<const Cell>;

// Cells on one input that go to one shard.
struct Lot {
  std::vector<const Cell*> cells;
  double seconds = 0;
  double seconds_alone = 0;  // with its input and verifying

  const Recipe& recipe() const { return cells.front()->recipe; }
};

// The time of one problem's cells in one shard, which makes each input and verifies each tuning once.
class Bill {
 public:
  double price(const Lot& lot) const { return Bill(*this).add(lot); }

  // Returns the seconds that it adds.
  double add(const Lot& lot) {
    double seconds = lot.seconds;
    if (std::ranges::count(inputs_, lot.recipe()) == 0) {
      inputs_.push_back(lot.recipe());
      seconds += expected_seconds(lot.recipe());
    }
    for (const Cell* cell : lot.cells) {
      if (verified_.emplace(cell->entrant.variant->name, cell->entrant.tuning).second)
        seconds += expected_verify_seconds;
    }
    return seconds;
  }

 private:
  std::vector<Recipe> inputs_;
  std::set<std::pair<std::string, Tuning>> verified_;
};

// Takes the leading cells that have the same `key` off `cells`.
template <class Key>
Cells take_alike(Cells& cells, Key key) {
  const auto end =
      std::ranges::find_if(cells, [&](const Cell& cell) { return !(cell.*key == cells.front().*key); });
  const Cells alike(cells.begin(), end);
  cells = {end, cells.end()};
  return alike;
}

// Deals cells of one input into `count` lots, the longest first.
std::vector<Lot> deal(Cells cells, std::size_t count) {
  std::vector<std::pair<double, const Cell*>> longest_first;
  for (const Cell& cell : cells) longest_first.emplace_back(-expected_seconds(cell), &cell);
  std::ranges::sort(longest_first);
  std::vector<Lot> lots(count);
  for (const auto& [negated_seconds, cell] : longest_first) {
    Lot& shortest = *std::ranges::min_element(lots, {}, &Lot::seconds);
    shortest.cells.push_back(cell);
    shortest.seconds -= negated_seconds;
  }
  for (Lot& lot : lots) lot.seconds_alone = Bill().add(lot);
  return lots;
}

// One problem's cells, longest lot first. An input stays whole unless that would make the shards uneven.
std::vector<Lot> lots_of(Cells cells, std::size_t shards) {
  // More lots even out the estimate's errors, but each further lot of an input makes it once more.
  constexpr double lots_a_shard = 6;
  std::vector<std::pair<Cells, double>> inputs;
  Bill bill;
  double total = 0;
  while (!cells.empty()) {
    const Cells together = take_alike(cells, &Cell::recipe);
    const Lot whole = deal(together, 1).front();
    inputs.emplace_back(together, whole.seconds);
    total += bill.add(whole);
  }
  std::vector<Lot> lots;
  for (const auto& [together, seconds] : inputs) {
    const auto wanted =
        static_cast<std::size_t>(seconds / total * static_cast<double>(shards) * lots_a_shard);
    for (Lot& lot : deal(together, std::min({wanted + 1, together.size(), shards})))
      lots.push_back(std::move(lot));
  }
  std::ranges::sort(lots, {},
                    [](const Lot& lot) { return std::pair(-lot.seconds_alone, lot.cells.front()); });
  return lots;
}

// A few short cells may not be worth a shard each, but a shard with none would record nothing.
void fill_empty_shards(std::vector<int>& owners, int count) {
  std::vector<std::size_t> sizes(count + 1);
  for (const int owner : owners) ++sizes[owner];
  for (int shard = 1; shard <= count; ++shard) {
    if (sizes[shard] != 0) continue;
    const auto fullest = std::ranges::max_element(sizes);
    *std::ranges::find(owners, fullest - sizes.begin()) = shard;
    --*fullest;
    ++sizes[shard];
  }
}

}  // namespace

Shard parse_shard(const std::string& text, std::size_t cells) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw InputError("--shard takes I/N, not " + excerpt(text));
  const i64 count = parse_integer("the N of --shard I/N", text.substr(slash + 1), 1, static_cast<i64>(cells));
  const i64 index = parse_integer("the I of --shard I/N", text.substr(0, slash), 1, count);
  return {static_cast<int>(index), static_cast<int>(count)};
}

std::vector<int> split_into_shards(const std::vector<Cell>& cells, int count) {
  std::vector<int> owners(cells.size());
  std::vector<double> loads(count);
  // A problem at a time, so that one whose cells all take longer than expected delays all shards alike.
  for (Cells rest = cells; !rest.empty();) {
    std::vector<Bill> bills(count);
    for (const Lot& lot : lots_of(take_alike(rest, &Cell::problem), count)) {
      std::vector<double> ends = loads;
      for (int shard = 0; shard < count; ++shard) ends[shard] += bills[shard].price(lot);
      const auto soonest = static_cast<int>(std::ranges::min_element(ends) - ends.begin());
      loads[soonest] += bills[soonest].add(lot);
      for (const Cell* cell : lot.cells) owners[cell - cells.data()] = soonest + 1;
    }
  }
  fill_empty_shards(owners, count);
  return owners;
}

}  // namespace tally
