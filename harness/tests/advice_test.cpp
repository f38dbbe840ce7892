#include "harness/record/advice.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace tally {
namespace {

using testing::HasSubstr;

Json row(const char* variant, const char* backend, const char* feed, double ms, const char* status = "ok") {
  return {{"variant", variant},     {"backend", backend},
          {"feed", feed},           {"real_time", ms * 1e6},
          {"status", status},       {"threads", 4},
          {"default_tuning", true}, {"interval_ns", {ms * 0.95e6, ms * 1.05e6}}};
}

std::string advice(const std::vector<Json>& rows, std::optional<double> table_ns = {}) {
  std::ostringstream out;
  print_advice(out, {{"gpu", {{"model", "a card"}}}, {"cuda_startup_seconds", 0.2}}, rows, table_ns);
  return out.str();
}

TEST(Advice, NamesTheFastestCorrectVariantForEachPlace) {
  EXPECT_EQ(advice({row("coarse", "cuda", "resident", 0.5, "inaccurate"), row("slow", "cuda", "resident", 2),
                    row("kernel", "cuda", "resident", 1), row("kernel", "cuda", "pinned_ring", 20),
                    row("loop", "cpu", "resident", 10), row("loop", "cpu", "file_mmap", 40),
                    row("kernel", "cuda", "file_parallel", 30)}),
            "\nAdvice: the fastest correct variant for this data, of those that ran\n"
            "  Already on the GPU: kernel on the GPU, in 1.00 ms.\n"
            "  In host memory:     loop on 4 CPU threads, in 10.0 ms. The GPU is not worth the trip: its "
            "best takes 20.0 ms.\n"
            "  In a file:          kernel on the GPU, feed file_parallel, in 30.0 ms. But CUDA takes 200 ms "
            "to start, so for "
            "one call use loop on 4 CPU threads, feed file_mmap, in 40.0 ms.\n");
}

TEST(Advice, SaysWhenTheGpuRepaysItsStartUp) {
  EXPECT_THAT(advice({row("kernel", "cuda", "own", 100), row("loop", "cpu", "resident", 301)}),
              HasSubstr("feed own, in 100 ms. That wins even after the 200 ms that CUDA takes to start."));
}

TEST(Advice, CallsOverlappingIntervalsATie) {
  EXPECT_THAT(advice({row("kernel", "cuda", "copy", 10), row("loop", "cpu", "resident", 11)}),
              HasSubstr("In host memory:     a tie, since the intervals overlap: loop on 4 CPU threads"));
}

TEST(Advice, SaysWhatWasNotMeasuredAndWhatATableCosts) {
  const std::string words = advice({row("loop", "cpu", "resident", 1, "wrong")}, 3e9);
  EXPECT_THAT(words, HasSubstr("In host memory:     not measured."));
  EXPECT_THAT(words, HasSubstr("In a file:          reading the table took 3.00 s"));
}

}  // namespace
}  // namespace tally
