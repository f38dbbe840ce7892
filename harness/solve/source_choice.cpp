#include "harness/solve/source_choice.hpp"

#include <sys/resource.h>

namespace tally {
namespace {

long major_faults() {
  rusage usage{};
  return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_majflt : 0;
}

// Touches a few pages and watches for a major fault. mincore() would call every page cached in a file that
// this user may not write.
bool in_page_cache(const Problem& problem, InputSource& mapped) {
  constexpr u64 probes = 4;
  for (u64 probe = 1; probe <= probes; ++probe) {
    const u64 item = mapped.items().value_or(0) / (probes + 1) * probe;
    const volatile std::byte* const byte = problem.columns(mapped.fetch(item, item + 1)).front().bytes.data();
    const long before = major_faults();
    [[maybe_unused]] const std::byte touched = *byte;
    if (major_faults() != before) return false;
  }
  mapped.confirm();
  return true;
}

}  // namespace

// For a CPU variant, mapping a cached file saves a copy and is about twice as fast as reading it. From a
// disk, parallel reads are faster.
ChosenSource choose_source(const Problem& problem, Reader& reader, Space space, int threads) {
  const std::optional<u64> size = reader.size();
  if (!size) {
    return {pipe_source(problem, reader, threads),
            space == Space::device ? "pinned_ring" : "resident, a window at a time"};
  }
  bool cached = true;
  const std::optional<Reader::Stored> stored = reader.stored();
  if (space == Space::host && stored && stored->first_byte % problem.item_bytes() == 0) {
    try {
      auto mapped = file_source(problem, {stored->path, reader.name(), ReadMethod::mapped, threads,
                                          *size / problem.item_bytes(), true, stored->first_byte});
      cached = in_page_cache(problem, *mapped);
      if (cached) return {std::move(mapped), "file_mmap", true};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): not every file system supports mmap
    }
  }
  return {reader_source(problem, reader, threads, cached), "file_parallel"};
}

}  // namespace tally
