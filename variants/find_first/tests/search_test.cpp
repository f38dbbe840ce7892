#include <fcntl.h>

#include "datasets/generators/random.hpp"
#include "harness/feeds/staging.hpp"
#include "harness/tests/streaming.hpp"
#include "variants/find_first/detail/automaton.hpp"
#include "variants/find_first/detail/grams.hpp"

namespace tally::find_first {
namespace {

Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
AnySetup setup_of(std::string_view needle) { return AnySetup::of(Setup{bytes_of(needle)}); }
AnyInput input_of(std::string_view text) { return AnyInput::of(Input{bytes_of(text)}); }

// A short pattern repeated with a few faults, and a needle that is cut from it, at times with a fault of
// its own: partial matches are everywhere.
struct Puzzle {
  std::string text;
  std::string needle;

  Puzzle(u64 seed, u64 longest_text) {
    const datasets::Random random(seed);
    u64 draws = 0;
    const auto below = [&](u64 count) { return random.below(count, draws++); };
    std::string pattern(1 + below(below(2) == 0 ? 4 : 90), ' ');
    for (char& letter : pattern) letter = "ab\xFF"[below(2 + seed % 2)];
    const u64 length = 1 + below(below(4) == 0 ? 400 : 40);
    for (const u64 size = length + below(longest_text); text.size() < size;) text += pattern;
    for (u64 faults = below(4); faults != 0; --faults) text[below(text.size())] ^= 1;
    const u64 fault = below(text.size());
    text[fault] ^= 4;
    needle = text.substr(std::min(fault - std::min(fault, below(length)), text.size() - length), length);
    if (below(4) == 0) needle[below(length)] ^= 1;
  }

  u64 answer() const { return std::string_view(text).find(needle); }
};

using Searches = OnEachBackend;
// With the problem in their names, so that a change to another problem skips them.
INSTANTIATE_TEST_SUITE_P(find_first, Searches, testing::Values(Backend::cpu, Backend::cuda), backend_name);

TEST_P(Searches, AMatchIsFoundOnceWhereverItIsSplit) {
  const std::tuple<std::string_view, std::string_view, u64> searches[] = {{"xbc ab abc abc", "abc", 7},
                                                                          {"aaaaaaaaab", "aaab", 6},
                                                                          {"abababab", "abb", not_found},
                                                                          {"abc", "", 0},
                                                                          {"", "", 0},
                                                                          {"ab", "abc", not_found},
                                                                          {"....x", "x", 4},
                                                                          {"whole", "whole", 0}};
  for (const auto& [text, needle, offset] : searches) {
    for_every_split(find_problem(Contract::name), setup_of(needle), input_of(text),
                    [offset = offset](const AnyResult& result) { EXPECT_EQ(result.as<Result>(), offset); });
  }
}

TEST_P(Searches, AStreamFindsTheLongestNeedlePast32Bits) {
  const std::string needle(longest_needle, 'n');
  constexpr u64 offset = (u64{1} << 32) + 1000;
  const TemporaryFile file({});
  const Descriptor writer(open(file.path().c_str(), O_WRONLY));
  ASSERT_EQ(pwrite(writer.get(), needle.data(), needle.size(), offset), needle.size());
  const Problem& problem = find_problem(Contract::name);
  const auto supply = file_source(problem, {file.path(), "x", ReadMethod::parallel, 2});
  EXPECT_EQ(Streamer(problem, champion_of(problem), setup_of(needle), *supply).run().as<Result>(), offset);
}

// The file loses its second half, which a search that stops at its match never asks for.
TEST_P(Searches, AStreamStopsReadingAtAMatch) {
  const std::string_view text = "a needle";
  const TemporaryFile file({reinterpret_cast<const std::byte*>(text.data()), text.size()});
  ASSERT_EQ(truncate(file.path().c_str(), off_t{64} << 20), 0);
  const Problem& problem = find_problem(Contract::name);
  const auto supply = file_source(problem, {file.path(), "x", ReadMethod::parallel, 2});
  ASSERT_EQ(truncate(file.path().c_str(), off_t{32} << 20), 0);
  EXPECT_EQ(Streamer(problem, champion_of(problem), setup_of("needle"), *supply).run().as<Result>(), 2);
}

TEST_P(Searches, TheChampionSolvesNearlyPeriodicTexts) {
  const Problem& problem = find_problem(Contract::name);
  const VariantConfig champion = champion_of(problem);
  for (u64 seed = 0; seed < 600; ++seed) {
    const Puzzle puzzle(seed, seed % 100 == 0 ? 30'000'000 : seed % 4 == 0 ? 300'000 : 3000);
    const AnyInput input = input_of(puzzle.text);
    Staging staging(problem, champion.space(), {input});
    VariantInstance rig(problem, champion, setup_of(puzzle.needle), puzzle.text.size());
    rig.run(staging.place(input, {seed % 521}));
    ASSERT_EQ(rig.host_output().as<Output>().offset[0], puzzle.answer()) << "seed " << seed;
  }
}

// The needle repeats a pattern. So does the text, in runs that are too short, of another pattern, or a match.
TEST_P(Searches, TheChampionFindsARepeatingNeedleAmongShorterRuns) {
  const Problem& problem = find_problem(Contract::name);
  const VariantConfig champion = champion_of(problem);
  int found = 0;
  for (u64 seed = 0; seed < 400; ++seed) {
    const datasets::Random random(seed);
    u64 draws = 0;
    const auto below = [&](u64 count) { return random.below(count, draws++); };
    std::string pattern(1 + below(seed % 2 == 0 ? 2 : 5), ' ');
    for (char& letter : pattern) letter = "ab"[below(2)];
    std::string run;
    while (run.size() < 400) run += pattern;
    const std::string needle = run.substr(0, 12 + below(seed % 3 == 0 ? 300 : 60));
    std::string text;
    for (const u64 size = 1 + below(60'000); text.size() < size;)
      text += run.substr(below(pattern.size()), needle.size() - 1 - below(3)) + '#';
    if (below(2) == 0) text.insert(below(text.size()), 2 * needle.size(), 'c');
    if (below(4) != 0) text.insert(below(2) == 0 ? text.size() : below(text.size()), needle);

    const AnyInput input = input_of(text);
    Staging staging(problem, champion.space(), {input});
    VariantInstance rig(problem, champion, setup_of(needle), text.size());
    rig.run(staging.place(input, {seed % 67}));
    const u64 answer = std::string_view(text).find(needle);
    ASSERT_EQ(rig.host_output().as<Output>().offset[0], answer) << "seed " << seed;
    found += answer != not_found ? 1 : 0;
  }
  EXPECT_GT(found, 250);
  EXPECT_LT(found, 350);
}

TEST(Search, TheReferenceAndTheAutomatonSolveNearlyPeriodicTexts) {
  int found = 0;
  for (u64 seed = 0; seed < 3000; ++seed) {
    const Puzzle puzzle(seed, 2000);
    const Bytes needle = bytes_of(puzzle.needle);
    ASSERT_EQ(Contract::reference({needle}, {bytes_of(puzzle.text)}), puzzle.answer()) << "seed " << seed;

    const std::vector<u32> entries = automaton_entries(needle);
    u32 matched = 0;
    u64 seen = 0;
    while (seen < puzzle.text.size() && matched < needle.size())
      matched = Automaton{{entries.data(), entries.size()}}.advance(matched, bytes_of(puzzle.text)[seen++]);
    ASSERT_EQ(matched == needle.size() ? seen - matched : not_found, puzzle.answer()) << "seed " << seed;
    found += matched == needle.size() ? 1 : 0;
  }
  EXPECT_GT(found, 2000);
  EXPECT_LT(found, 2800);
}

TEST(Search, GramsCoverEveryPhaseAndThePlaceWhereAPeriodBreaks) {
  const Grams grams = choose_grams(bytes_of(std::string(100, 'a') + 'b' + std::string(100, 'a')));
  ASSERT_EQ(grams.width, 16);
  for (int test = 0; test < 16; ++test) {
    const int offset = -grams.starts[test];
    EXPECT_EQ(offset % 16, test);
    EXPECT_TRUE(offset <= 100 && 100 < offset + 16) << offset;
  }
}

}  // namespace
}  // namespace tally::find_first
