#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "harness/tests/small_params.hpp"
#include "harness/tests/streaming.hpp"

namespace tally {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr u64 mib = u64{1} << 20;

AnyData standard_data(const Problem& problem, u64 bytes) {
  return problem.datasets.front().make(small_params(problem), bytes);
}

void resize(const TemporaryFile& file, u64 bytes) { ASSERT_EQ(truncate(file.path().c_str(), bytes), 0); }

u64 status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) continue;
  u64 kib = 0;
  status >> kib;
  return kib << 10;
}

using Streams = OnEachBackend;
TALLY_ON_EACH_BACKEND(Streams);
using DeviceStreams = OnEachBackend;
INSTANTIATE_TEST_SUITE_P(, DeviceStreams, testing::Values(Backend::cuda), backend_name);

TEST_P(Streams, EverySplitOfEveryProblemGivesTheWhole) {
  for (const Problem* problem : problems_with_champions()) {
    for (const u64 bytes : {0, 72}) {
      const AnyData data = standard_data(*problem, bytes);
      const AnyResult whole = problem->reference(data.setup, data.input);
      for_every_split(*problem, data.setup, data.input, [&](const AnyResult& result) {
        EXPECT_LE(problem->compare(result, whole, 0).error, 1e-7) << problem->name;
      });
    }
  }
}

// Long enough to go round the ring several times, in windows that end within a slot.
TEST_P(Streams, ALongInputGivesTheWholeOnEveryRun) {
  const Problem& problem = find_problem("byte_histogram");
  const AnyData data = standard_data(problem, 90 * mib + 7);
  const AnyResult whole = problem.reference(data.setup, data.input);
  const TemporaryFile file(problem.columns(data.input).front().bytes);
  const std::array sources = {memory_source(problem, data.input, 3),
                              file_source(problem, {file.path(), "x", ReadMethod::parallel, 3}),
                              file_source(problem, {file.path(), "x", ReadMethod::mapped, 3})};
  for (const auto& source : sources) {
    for (const u64 window : {mib + 1, 41 * mib + 3}) {
      Streamer streamer(problem, champion_of(problem), data.setup, *source, window);
      for (int run = 0; run < 2; ++run) EXPECT_EQ(problem.compare(streamer.run(), whole, 0).error, 0);
    }
  }
}

TEST_P(Streams, AFileThatShrinksIsAnErrorAndNotAShortAnswer) {
  constexpr u64 bytes = 3 * mib + 100;
  for (const Problem* problem : problems_with_files()) {
    const AnyData data = standard_data(*problem, bytes);
    for (const ReadMethod method : all_read_methods) {
      // To nothing, midway, and by less than a page, which gives a mapping no fault.
      for (const u64 left : {u64{0}, mib + 12, bytes - 4}) {
        const TemporaryFile file(problem->columns(data.input).front().bytes);
        const auto source = file_source(*problem, {file.path(), "notes.txt", method, 2});
        Streamer streamer(*problem, champion_of(*problem), data.setup, *source);
        resize(file, left);
        EXPECT_THAT([&] { streamer.run(); }, ThrowsMessage<InputError>(HasSubstr("notes.txt was cut short")))
            << problem->name << ", reading " << static_cast<int>(method) << ", " << left << " bytes left";
      }
    }
  }
}

TEST_P(DeviceStreams, AFailureInOneThreadEndsThemAll) {
  const Block window(Space::device, 100 * mib);
  PinnedRing ring(4, window.bytes().size());
  const auto fill = [](u64 offset, Span<std::byte> part) {
    if (offset <= 9 * mib && 9 * mib < offset + part.size()) throw InputError("unreadable");
  };
  EXPECT_THROW(ring.upload(window.bytes(), fill), InputError);
}

TEST_P(Streams, MemoryDoesNotGrowWithTheFile) {
  const Problem& problem = find_problem("word_count");
  const AnyData data = standard_data(problem, 0);
  const TemporaryFile file({});
  resize(file, 1200 * mib);  // zeros, which are one word
  for (const ReadMethod method : {ReadMethod::mapped, ReadMethod::parallel}) {
    std::ofstream("/proc/self/clear_refs") << 5;  // restarts the peak
    const u64 before = status_bytes("VmHWM:");
    const auto source = file_source(problem, {file.path(), "x", method, 2});
    EXPECT_EQ(Streamer(problem, champion_of(problem), data.setup, *source).run().as<u64>(), 1);
    EXPECT_LE(status_bytes("VmHWM:") - before, 256 * mib);
  }
}

TEST_P(DeviceStreams, NoVariantStartsWithMoreThanAGibibyteOfTheDevice) {
  const TemporaryFile file({});
  resize(file, u64{1} << 36);
  for (const Problem* problem : problems_with_files()) {
    const AnyData data = standard_data(*problem, 0);
    const auto source = file_source(*problem, {file.path(), "x"});
    for (const Variant* variant : variants_of(*problem)) {
      if (variant->backend != Backend::cuda) continue;
      const u64 before = device::available_memory();
      try {
        const Streamer streamer(*problem, {variant, standard_tuning(*variant)}, data.setup, *source);
        EXPECT_LE(before, device::available_memory() + most_device_bytes) << variant->name;
      } catch (const Unavailable& error) {
        EXPECT_THAT(error.what(), HasSubstr("was not installed")) << variant->name;  // an optional peer
      }
    }
  }
}

TEST(Files, OneThatCannotBeStreamedIsRefusedWithTheCause) {
  const Problem& binning = find_problem("linear_binning");
  const auto refuses = [&](const std::string& path, const char* cause) {
    EXPECT_THAT([&] { file_source(binning, {path, "x"}); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  const TemporaryFile file({});
  resize(file, 7);
  refuses(file.path(), "not a whole number of 4-byte items");
  refuses("/", "not a regular file");
  refuses("/no/such/file", "No such file");
}

}  // namespace
}  // namespace tally
