#include <gmock/gmock.h>

#include <map>

#include "datasets/texts.hpp"
#include "harness/feeds/prepared_input.hpp"
#include "harness/matrix/values.hpp"
#include "harness/tests/streaming.hpp"
#include "variants/word_frequency/plain_loop.hpp"

namespace tally::word_frequency {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Counts = std::map<std::string, u64>;

Bytes as_bytes(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }

Counts counts_of(const Result& result) {
  Counts counts;
  for (const Entry& entry : result.entries()) counts.emplace(result.word(entry), entry.count);
  return counts;
}

Output list_of(const std::vector<std::pair<std::string_view, u64>>& words) {
  Resources resources;
  Output output = Contract::make_output({}, 0, resources);
  Extent all{words.size()};
  for (const auto& [word, count] : words) all.letters += word.size();
  ListWriter::make_room(output, all);
  ListWriter list(output);
  for (const auto& [word, count] : words) list.write(as_bytes(word), count);
  return output;
}

const Problem& problem() { return find_problem(Contract::name); }

AnyData dataset(const char* name, u64 bytes) {
  return find_dataset(problem(), name).make(standard_params(problem()), bytes);
}

TEST(WordLists, AnyOrderIsRightAndEachFaultIsNamed) {
  const Result want = Contract::reference({}, {as_bytes("to be to")});
  const auto where = [&](const Output& got) {
    return Contract::compare(Contract::collect({}, got), want).where;
  };
  EXPECT_EQ(where(list_of({{"be", 1}, {"to", 2}})), "");
  EXPECT_EQ(where(list_of({{"to", 2}, {"be", 1}})), "");
  EXPECT_EQ(where(list_of({{"to", 2}, {"to", 2}})), "'to' is listed twice");
  EXPECT_EQ(where(list_of({{"to", 2}})), "'be' is not listed");
  EXPECT_EQ(where(list_of({{"to", 1}, {"be", 2}})), "'to' has the count 1, want 2");
  EXPECT_EQ(where(list_of({{"to", 2}, {"be", 1}, {"", 0}})), "'' is listed, and is not in the text");
}

TEST(WordLists, MergingAddsCountsAndKeepsNewWords) {
  Result whole;
  Contract::merge(whole, Contract::collect({}, list_of({{"to", 2}, {"be", 1}})), 0, {});
  EXPECT_EQ(Contract::compare(Contract::reference({}, {as_bytes("be to to")}), whole).where, "");
  Contract::merge(whole, Contract::collect({}, list_of({{"or", 1}, {"to", u64{1} << 32}})), 9, {});
  EXPECT_EQ(counts_of(whole), (Counts{{"to", (u64{1} << 32) + 2}, {"be", 1}, {"or", 1}}));
}

TEST(WordLists, LongListsMergeOnAllThreads) {
  const auto numbered = [](u64 first, u64 last) {
    Result list;
    for (u64 i = first; i < last; ++i) list.add(std::to_string(i), i);
    return list;
  };
  Result whole = numbered(0, 100'000);
  Contract::merge(whole, numbered(30'000, 170'001), 1, {});
  ASSERT_EQ(whole.entries().size(), 170'001);
  for (const Entry& entry : whole.entries()) {
    const u64 i = std::stoull(std::string(whole.word(entry)));
    ASSERT_EQ(entry.count, i >= 30'000 && i < 100'000 ? 2 * i : i);
  }
}

TEST(WordLists, TheDigestIgnoresOrderAlone) {
  const u64 digest = Contract::digest(list_of({{"be", 1}, {"to", 2}}));
  EXPECT_EQ(digest, Contract::digest(list_of({{"to", 2}, {"be", 1}})));
  EXPECT_NE(digest, Contract::digest(list_of({{"to", 1}, {"be", 2}})));
}

TEST(WordLists, OneThatPointsOutsideItsLettersOrHasGapsIsWrong) {
  Output output = list_of({{"word", 1}});
  output.entries[0].offset = 1;
  EXPECT_THAT([&] { Contract::collect({}, output); }, ThrowsMessage<Wrong>(HasSubstr("from offset 1")));
  output.letters.use(5);
  EXPECT_THAT([&] { Contract::collect({}, output); }, ThrowsMessage<Wrong>(HasSubstr("not compact")));
}

TEST(WordDatasets, UniqueRepeatsNoWordAndConstantHasOne) {
  const auto counts = [](const char* name, u64 bytes) {
    return Contract::reference({}, dataset(name, bytes).input.as<Input>()).entries();
  };
  const std::vector<Entry> unique = counts("unique", 63 * u64{20'000} + 3);
  EXPECT_EQ(unique.size(), 6 * 20'000);
  EXPECT_TRUE(std::ranges::all_of(unique, [](const Entry& entry) { return entry.count == 1; }));
  EXPECT_EQ(counts("constant", 5000).size(), 1);
}

VariantConfig cpu_champion(int threads) {
  return {tally::champion_of(Contract::name, Backend::cpu), {}, threads};
}

TEST(Spills, TheCpuChampionHoldsAVocabularyAboutOnceOnAnyNumberOfThreads) {
  // Every thread meets all of 750,000 words.
  AnyData data = dataset("unique", 63 * u64{125'000});
  const Input input{datasets::repeated_text(data.storage, 16 * problem().items(data.input),
                                            as_chars(data.input.as<Input>().text))};
  VariantInstance instance(problem(), cpu_champion(16), data.setup, input.text.size());
  instance.run(AnyInput::of(input));
  const Span<Entry> entries = instance.host_output().as<Output>().entries.span();
  EXPECT_EQ(entries.size(), 750'000);
  EXPECT_EQ(std::ranges::count(entries, 16, &Entry::count), 750'000);
  EXPECT_LE(instance.scratch_bytes(), u64{512} << 20);
}

TEST(Spills, LongWordsOutliveTheirWindowsAndTheirThreadsTables) {
  const AnyData data = dataset("long_tail", u64{64} << 20);
  const AnyResult want = problem().reference(data.setup, data.input);
  const TemporaryFile file(problem().columns(data.input).front().bytes);
  const auto source = file_source(problem(), {file.path(), "x", ReadMethod::parallel, 2});
  // Short windows all go to the first thread, which fills its table, spills, and starts afresh.
  for (const u64 window : {60'000, 8'000'000}) {
    Streamer streamer(problem(), cpu_champion(16), data.setup, *source, window);
    EXPECT_EQ(problem().compare(streamer.run(), want, 0).where, "");
  }
}

TEST(Spills, AWordTooLongForAThreadsTableIsCountedInTheSharedOnes) {
  const std::string word(5 << 20, 'w');
  const std::string text = word + " a " + word + "x a " + word;
  VariantInstance instance(problem(), cpu_champion(16), AnySetup::of(word_frequency::Setup{}), text.size());
  instance.run(AnyInput::of(Input{as_bytes(text)}));
  const Counts want = {{word, 2}, {word + "x", 1}, {"a", 2}};
  EXPECT_TRUE(counts_of(Contract::collect({}, instance.host_output().as<Output>())) == want);
}

using WordTables = OnEachBackend;
TALLY_ON_EACH_BACKEND(WordTables);

TEST_P(WordTables, AWordIsWholeWhereverAStreamIsSplit) {
  const Input input{as_bytes("to be,\r\n to a_word_of_more_than_16_bytes  to")};
  const Counts want = {{"to", 3}, {"be,", 1}, {"a_word_of_more_than_16_bytes", 1}};
  for_every_split(problem(), AnySetup::of(word_frequency::Setup{}), AnyInput::of(input),
                  [&](const AnyResult& result) { EXPECT_EQ(counts_of(result.as<Result>()), want); });
}

TEST_P(WordTables, MemoryGrowsWithTheVocabularyAndNotWithTheText) {
  const auto scratch = [](const AnyData& data) {
    PreparedInput source(problem(), data);
    VariantInstance rig(problem(), champion_of(problem()), data.setup, source.items());
    rig.run(source.prefix(rig.config().space(), source.items()));
    return rig.scratch_bytes() + rig.output_bytes();
  };
  constexpr u64 mib = u64{1} << 20;
  const u64 for_one_word = scratch(dataset("constant", 5 * mib));
  EXPECT_EQ(scratch(dataset("constant", 50 * mib)), for_one_word);
  EXPECT_GT(scratch(dataset("unique", 5 * mib)), 4 * for_one_word);
}

using DeviceWordTables = OnEachBackend;
INSTANTIATE_TEST_SUITE_P(, DeviceWordTables, testing::Values(Backend::cuda), backend_name);

TEST_P(DeviceWordTables, OneThatCannotGrowGivesTheAmountsAndThenARightAnswer) {
  const AnyData data = dataset("unique", u64{64} << 20);
  PreparedInput source(problem(), data);
  const AnyInput input = source.prefix(Space::device, source.items());
  VariantInstance rig(problem(), champion_of(problem()), data.setup, source.items());
  {
    const Block nearly_all(Space::device, device::available_memory() - (u64{256} << 20));
    EXPECT_THAT([&] { rig.run(input); }, ThrowsMessage<OutOfMemory>(HasSubstr("device memory: needs")));
  }
  rig.run(input);
  const AnyResult want = problem().reference(data.setup, data.input);
  EXPECT_EQ(problem().compare(problem().collect(data.setup, rig.host_output()), want, 0).where, "");
}

}  // namespace
}  // namespace tally::word_frequency
