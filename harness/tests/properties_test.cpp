// Seeded properties of every problem and variant in the program. TALLY_SEED picks other inputs.

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "datasets/generators/random.hpp"
#include "harness/feeds/staging.hpp"
#include "harness/matrix/values.hpp"
#include "harness/solve/partition.hpp"
#include "harness/solve/solve.hpp"
#include "harness/tests/streaming.hpp"

namespace tally {
namespace {

class RandomDraws {
 public:
  explicit RandomDraws(u64 seed) : random_(seed) {}

  u64 below(u64 count) { return random_.below(count, draws_++); }
  // Roughly log-uniform, so that short lengths are as likely as long ones.
  u64 length_up_to(u64 most) { return below((most >> below(std::bit_width(most) + 1)) + 1); }
  template <class List>
  const auto& one_of(const List& list) {
    return list[below(list.size())];
  }

 private:
  datasets::Random random_;
  u64 draws_ = 0;
};

Params draw_params(const Problem& problem, RandomDraws& random) {
  Params params;
  for (const ParamSpec& spec : problem.params) {
    if (spec.choices.empty()) {
      const i64 most_steps =
          std::min<i64>((spec.highest - spec.lowest) / spec.step, spec.name == "side" ? 50 : 20'000);
      params[spec.name] = spec.lowest + spec.step * static_cast<i64>(random.length_up_to(most_steps));
    } else {
      params[spec.name] = random.one_of(spec.choices);
    }
  }
  return params;
}

// A dataset with any params. An input of one column is then spliced from itself and from the problem's
// tables, and sprinkled with awkward bytes, which gives matches, near misses, runs and NaNs.
AnyData draw_data(const Problem& problem, RandomDraws& random, u64 most_bytes) {
  AnyData data;
  for (bool made = false; !made;) {
    const AnyDataset& dataset = random.one_of(problem.datasets);
    try {
      data = dataset.make(params_of(problem, dataset.name, draw_params(problem, random)),
                          round_up(4096 + (random.below(most_bytes) >> random.below(4)), problem.size_step));
      made = true;
    } catch (const Unavailable&) {
      continue;  // real data that is not fetched
    }
  }
  const u64 items = problem.items(data.input);
  const u64 first = random.length_up_to(items);
  data.input =
      problem.slice(data.input, first, first + (random.below(2) == 0 ? random.length_up_to(items) : items));
  const Span<const std::byte> original = problem.columns(data.input).front().bytes;
  if (problem.item_bytes() == 0 || original.empty()) return data;

  const Span<std::byte> bytes = data.storage.allocate<std::byte>(original.size());
  std::ranges::copy(original, bytes.begin());
  constexpr std::array<u8, 12> awkward = {0, 8, 9, 13, 14, ' ', '!', 0x7F, 0x80, 0x89, 0xA0, 0xFF};
  std::vector<Column> sources = problem.tables(data.setup);
  sources.push_back({original});
  for (u64 edits = random.length_up_to(64); edits > 0; --edits) {
    const Span<const std::byte> source = random.one_of(sources).bytes;
    const Span<std::byte> to = bytes.slice(random.below(bytes.size()), bytes.size());
    std::ranges::copy(source.slice(0, std::min<u64>(to.size(), 100)), to.begin());
    std::ranges::fill(
        bytes.slice(random.below(bytes.size()), bytes.size()).slice(0, 1 + random.length_up_to(40)),
        std::byte{random.one_of(awkward)});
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
      RandomDraws random(seed << 16 | round);
      const AnyData data = draw_data(*problem, random, most_bytes);
      check(*problem, data, problem->reference(data.setup, data.input), random);
    }
  }
}

testing::AssertionResult agrees(const Problem& problem, const AnyData& data, const AnyResult& got,
                                const AnyResult& want, Summing sums) {
  const double limit = problem.error_limit(sums, data.setup);
  const Difference difference = problem.compare(got, want, limit);
  if (difference.error <= limit || (sums == Summing::float32 && difference.float32_explains))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << difference.where;
}

// Gives its bytes a few at a time, as a slow pipe does.
class SlowPipe final : public Reader {
 public:
  SlowPipe(Span<const std::byte> bytes, RandomDraws& random)
      : Reader("a pipe"), bytes_(bytes), dice_(random) {}
  std::optional<u64> size() const override { return std::nullopt; }
  u64 read(u64 offset, Span<std::byte> to) override {
    const u64 most = std::min(to.size(), 1 + dice_.length_up_to(bytes_.size()));
    return std::ranges::copy(bytes_.slice(offset, offset + most), to.begin()).out - to.begin();
  }

 private:
  Span<const std::byte> bytes_;
  RandomDraws& dice_;
};

using Properties = OnEachBackend;
TALLY_ON_EACH_BACKEND(Properties);

TEST_P(Properties, EveryVariantAgreesWithTheReference) {
  std::set<const Variant*> ran;
  for_drawn_inputs(
      40, 300'000,
      [&](const Problem& problem, const AnyData& data, const AnyResult& want, RandomDraws& random) {
        for (const Variant* variant : variants_of(problem)) {
          if (variant->backend != GetParam()) continue;
          VariantConfig config{variant, {}, variant->threaded ? 1 + static_cast<int>(random.below(4)) : 1};
          for (const Tunable& tunable : variant->tunables)
            config.tuning[tunable.name] = random.one_of(tunable.values);
          try {
            VariantInstance instance(problem, config, data.setup,
                                     problem.items(data.input) + random.length_up_to(10'000));
            Staging staging(problem, config.space(), {data.input});
            instance.run(staging.place(data.input, {random.below(64), random.below(2) == 0}));
            instance.check_guards();
            staging.check_intact();
            EXPECT_TRUE(agrees(problem, data, problem.collect(data.setup, instance.host_output()), want,
                               variant->sums))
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
  for_drawn_inputs(
      20, 300'000,
      [&](const Problem& problem, const AnyData& data, const AnyResult& want, RandomDraws& random) {
        const VariantConfig champion = champion_of(problem);
        const u64 items = problem.items(data.input);
        const std::unique_ptr<InputSource> source = memory_source(problem, data.input, 2);
        // Two streamers take turns, as they do when a search starts on one thread.
        std::array streamers = {
            Streamer(problem, champion, data.setup, *source, 1 + items / (1 + random.below(50))),
            Streamer(problem, champion, data.setup, *source, 1 + items / (1 + random.below(50)))};
        StreamState state{empty_result(problem, data)};
        while (!state.done)
          streamers[random.below(2)].advance(state, state.next + 1 + random.length_up_to(items));
        EXPECT_TRUE(agrees(problem, data, state.merged, want, champion.variant->sums));
      });
}

TEST_P(Properties, APipeGivesTheWholeHoweverItsBytesArrive) {
  for_drawn_inputs(
      12, 5 << 20, [&](const Problem& problem, AnyData data, const AnyResult& want, RandomDraws& random) {
        if (problem.item_bytes() == 0) return;
        const Variant* const champion = champion_of(problem).variant;
        data.reader = std::make_shared<SlowPipe>(problem.columns(data.input).front().bytes, random);
        EXPECT_TRUE(
            agrees(problem, data, solve(problem, data, {{champion}, 2}).result, want, champion->sums));
      });
}

TEST(Partitions, AnyNumberOfPiecesSentBetweenProcessesMergesToTheWhole) {
  for_drawn_inputs(
      30, 20'000,
      [&](const Problem& problem, const AnyData& data, const AnyResult& want, RandomDraws& random) {
        const u64 count = 1 + random.length_up_to(40);
        const Partition partition(problem, data, static_cast<int>(count));
        EXPECT_LE(partition.pieces().size(), count);
        const AnyResult whole = empty_result(problem, data);
        for (const Piece& piece : partition.pieces()) {
          const AnyResult part = problem.reference(data.setup, partition.data_of(piece).input);
          if (problem.merge(whole, problem.unpack(data.setup, problem.pack(data.setup, part)), piece.base,
                            piece.cut))
            break;
        }
        EXPECT_TRUE(agrees(problem, data, whole, want, Summing::float64));
      });
}

}  // namespace
}  // namespace tally
