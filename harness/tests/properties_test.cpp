// Seeded properties of every problem and variant in the program. TALLY_SEED picks other inputs.

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "datasets/generators/random.hpp"
#include "harness/feeds/staging.hpp"
#include "harness/matrix/values.hpp"
#include "harness/solve/division.hpp"
#include "harness/solve/from_memory.hpp"
#include "harness/tests/streaming.hpp"

namespace tally {
namespace {

class Dice {
 public:
  explicit Dice(u64 seed) : random_(seed) {}

  u64 below(u64 count) { return random_.below(count, draws_++); }
  // As likely to be short as long.
  u64 length_up_to(u64 most) { return below((most >> below(std::bit_width(most) + 1)) + 1); }
  template <class List>
  const auto& one_of(const List& list) {
    return list[below(list.size())];
  }

 private:
  datasets::Random random_;
  u64 draws_ = 0;
};

Params draw_params(const Problem& problem, Dice& dice) {
  Params params;
  for (const ParamSpec& spec : problem.params) {
    if (spec.choices.empty()) {
      params[spec.name] =
          spec.lowest +
          static_cast<i64>(dice.length_up_to(std::min<i64>(spec.highest - spec.lowest, 20'000)));
    } else {
      params[spec.name] = dice.one_of(spec.choices);
    }
  }
  return params;
}

// A dataset with any params. An input of one column is then spliced from itself and from the problem's
// tables, and sprinkled with awkward bytes, which gives matches, near misses, runs and NaNs.
AnyData draw_data(const Problem& problem, Dice& dice, u64 most_bytes) {
  AnyData data;
  for (bool made = false; !made;) {
    const AnyDataset& dataset = dice.one_of(problem.datasets);
    try {
      data = dataset.make(params_of(problem, dataset.name, draw_params(problem, dice)),
                          round_up(4096 + (dice.below(most_bytes) >> dice.below(4)), problem.size_step));
      made = true;
    } catch (const Unavailable&) {
      continue;  // real data that is not fetched
    }
  }
  const u64 items = problem.items(data.input);
  const u64 first = dice.length_up_to(items);
  data.input =
      problem.slice(data.input, first, first + (dice.below(2) == 0 ? dice.length_up_to(items) : items));
  const Span<const std::byte> original = problem.columns(data.input).front().bytes;
  if (problem.item_bytes() == 0 || original.empty()) return data;

  const Span<std::byte> bytes = data.storage.allocate<std::byte>(original.size());
  std::ranges::copy(original, bytes.begin());
  constexpr std::array<u8, 12> awkward = {0, 8, 9, 13, 14, ' ', '!', 0x7F, 0x80, 0x89, 0xA0, 0xFF};
  std::vector<Column> sources = problem.tables(data.setup);
  sources.push_back({original});
  for (u64 edits = dice.length_up_to(64); edits > 0; --edits) {
    const Span<const std::byte> source = dice.one_of(sources).bytes;
    const Span<std::byte> to = bytes.slice(dice.below(bytes.size()), bytes.size());
    std::ranges::copy(source.slice(0, std::min<u64>(to.size(), 100)), to.begin());
    std::ranges::fill(bytes.slice(dice.below(bytes.size()), bytes.size()).slice(0, 1 + dice.length_up_to(40)),
                      std::byte{dice.one_of(awkward)});
  }
  data.input = problem.from_bytes(bytes);
  return data;
}

// Calls `check(problem, data, want, dice)` for each problem and round.
template <class Check>
void for_drawn_inputs(u64 rounds, u64 most_bytes, Check check) {
  const char* const given = std::getenv("TALLY_SEED");
  const u64 seed = given == nullptr ? 0 : parse_integer("TALLY_SEED", given, 0, 1 << 30);
  for (const Problem* problem : all_problems()) {
    for (u64 round = 0; round < rounds; ++round) {
      SCOPED_TRACE(problem->name + ", seed " + std::to_string(seed) + ", round " + std::to_string(round));
      Dice dice(seed << 16 | round);
      const AnyData data = draw_data(*problem, dice, most_bytes);
      check(*problem, data, problem->reference(data.setup, data.input), dice);
    }
  }
}

testing::AssertionResult agrees(const Problem& problem, const AnyResult& got, const AnyResult& want,
                                Summing sums) {
  const double limit = problem.error_limit(sums);
  const Difference difference = problem.compare(got, want, limit);
  if (difference.error <= limit || (sums == Summing::float32 && difference.float32_explains))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << difference.where;
}

// Gives its bytes a few at a time, as a slow pipe does.
class Trickle final : public Reader {
 public:
  Trickle(Span<const std::byte> bytes, Dice& dice) : Reader("a pipe"), bytes_(bytes), dice_(dice) {}
  std::optional<u64> size() const override { return std::nullopt; }
  u64 read(u64 offset, Span<std::byte> to) override {
    const u64 most = std::min(to.size(), 1 + dice_.length_up_to(bytes_.size()));
    return std::ranges::copy(bytes_.slice(offset, offset + most), to.begin()).out - to.begin();
  }

 private:
  Span<const std::byte> bytes_;
  Dice& dice_;
};

using Properties = OnEachBackend;
TALLY_ON_EACH_BACKEND(Properties);

TEST_P(Properties, EveryVariantAgreesWithTheReference) {
  std::set<const Variant*> ran;
  for_drawn_inputs(
      40, 300'000, [&](const Problem& problem, const AnyData& data, const AnyResult& want, Dice& dice) {
        for (const Variant* variant : variants_of(problem)) {
          if (variant->backend != GetParam()) continue;
          Entrant entrant{variant, {}, variant->threaded ? 1 + static_cast<int>(dice.below(4)) : 1};
          for (const Tunable& tunable : variant->tunables)
            entrant.tuning[tunable.name] = dice.one_of(tunable.values);
          try {
            Rig rig(problem, entrant, data.setup, problem.items(data.input) + dice.length_up_to(10'000));
            Staging staging(problem, entrant.space(), {data.input});
            rig.run(staging.place(data.input, {dice.below(64), dice.below(2) == 0}));
            rig.check_guards();
            staging.check_intact();
            EXPECT_TRUE(agrees(problem, problem.collect(data.setup, rig.host_output()), want, variant->sums))
                << variant->name;
            ran.insert(variant);
          } catch (const Unavailable& error) {
            EXPECT_NE(variant->role, Role::champion) << variant->name << ": " << error.what();
          }
        }
      });
  EXPECT_GE(ran.size(), 2 * problems_with_champions().size());
}

TEST_P(Properties, StreamingInAnyWindowsGivesTheWhole) {
  for_drawn_inputs(20, 300'000,
                   [&](const Problem& problem, const AnyData& data, const AnyResult& want, Dice& dice) {
                     const Entrant champion = champion_of(problem);
                     const u64 items = problem.items(data.input);
                     const std::unique_ptr<Supply> supply = memory_supply(problem, data.input, 2);
                     // Two streamers take turns, as they do in a race.
                     std::array streamers = {
                         Streamer(problem, champion, data.setup, *supply, 1 + items / (1 + dice.below(50))),
                         Streamer(problem, champion, data.setup, *supply, 1 + items / (1 + dice.below(50)))};
                     const AnyResult whole = problem.reference(data.setup, supply->fetch(0, 0));
                     for (Reached reached; !reached.done;)
                       streamers[dice.below(2)].advance(*supply, whole, reached,
                                                        reached.next + 1 + dice.length_up_to(items));
                     EXPECT_TRUE(agrees(problem, whole, want, champion.variant->sums));
                   });
}

TEST_P(Properties, APipeGivesTheWholeHoweverItsBytesArrive) {
  for_drawn_inputs(12, 5 << 20, [&](const Problem& problem, AnyData data, const AnyResult& want, Dice& dice) {
    if (problem.item_bytes() == 0) return;
    const Variant* const champion = champion_of(problem).variant;
    data.reader = std::make_shared<Trickle>(problem.columns(data.input).front().bytes, dice);
    EXPECT_TRUE(agrees(problem, solve_in_order(problem, data, {{champion}, nullptr, 2}).result, want,
                       champion->sums));
  });
}

TEST(Divisions, AnyNumberOfPiecesSentBetweenProcessesMergesToTheWhole) {
  for_drawn_inputs(30, 20'000,
                   [&](const Problem& problem, const AnyData& data, const AnyResult& want, Dice& dice) {
                     const u64 count = 1 + dice.length_up_to(40);
                     const Division division(problem, data, static_cast<int>(count));
                     EXPECT_LE(division.pieces().size(), count);
                     const AnyResult whole = division.start_of_merge();
                     for (std::size_t i = 0; const Piece& piece : division.pieces()) {
                       const AnyResult part = problem.reference(data.setup, division.data_of(i++).input);
                       if (problem.merge(whole, problem.unpack(data.setup, problem.pack(data.setup, part)),
                                         piece.base, piece.cut))
                         break;
                     }
                     EXPECT_TRUE(agrees(problem, whole, want, Summing::float64));
                   });
}

}  // namespace
}  // namespace tally
