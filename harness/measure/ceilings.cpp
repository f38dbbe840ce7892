#include "harness/measure/ceilings.hpp"

#include <fcntl.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <vector>

#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/machine/block.hpp"
#include "harness/machine/caches.hpp"
#include "harness/machine/descriptor.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/team.hpp"
#include "harness/measure/host_reads.hpp"
#include "harness/measure/statistics.hpp"

namespace tally {
namespace {

// `sample(loop)` returns the nanoseconds for `bytes`.
template <class Sample>
double best_rate(u64 bytes, int loops, int samples, Sample sample) {
  double best = 0;
  for (int loop = 0; loop < loops; ++loop) {
    std::vector<double> times(samples);
    std::ranges::generate(times, [&] { return sample(loop); });
    best = std::max(best, static_cast<double>(bytes) / median_of(times).value * 1e9);
  }
  return best;
}

// Bits as busy as real data's: buses and memory draw less power, and can run faster, on zeros.
void fill_with_noise(Span<std::byte> bytes) {
  auto* const words = reinterpret_cast<u64*>(bytes.data());
  parallel_for(bytes.size() / sizeof(u64), u64{1} << 20, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) words[i] = i * i * 0x9E3779B97F4A7C15;
  });
}

double host_read(Span<const std::byte> bytes) {
  return best_rate(bytes.size(), host_read_loops, 5, [&](int loop) {
    evict_from_host_caches(bytes);
    wake_team(available_threads());
    const Stopwatch watch;
    read_host_memory(bytes, loop, available_threads());
    return watch.ns();
  });
}

double file_read(Span<const std::byte> bytes) {
  std::string path = std::filesystem::temp_directory_path() / "tally-XXXXXX";
  const Descriptor file(mkstemp(path.data()));
  if (!file || unlink(path.c_str()) != 0 ||
      !file.write_all({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) {
    throw Unavailable(std::string("cannot write a temporary file: ") + std::strerror(errno));
  }
  constexpr u64 longest = u64{1} << 20;
  const Block buffers(Space::host, longest * available_threads());
  return best_rate(bytes.size(), 3, 3, [&](int loop) {
    const u64 step = longest >> (2 * loop);
    u64 got = 0;
    const Stopwatch watch;
#pragma omp parallel for num_threads(available_threads()) reduction(+ : got)
    for (u64 offset = 0; offset < bytes.size(); offset += step) {
      got += pread(file.get(), &buffers.bytes()[longest * omp_get_thread_num()], step,
                   static_cast<off_t>(offset));
    }
    if (got != bytes.size()) throw Unavailable("cannot read a temporary file back");
    return watch.ns();
  });
}

template <class Work>
double device_ns(Work work) {
  evict_device_cache();
  device::start_clock();
  work();
  device::stop_clock();
  return device::elapsed_ns();
}

}  // namespace

std::map<std::string, double> measure_ceilings(u64 host_bytes, bool with_device, const Pulse& pulse) {
  std::map<std::string, double> ceilings;
  const auto attempt = [&](const std::string& name, auto work) {
    pulse(name);
    try {
      ceilings[name] = work();
    } catch (const std::runtime_error& error) {
      warn("the ceiling " + name + " was not measured: " + error.what());
    }
  };

  std::optional<Block> host;
  attempt("host_read", [&] {
    fill_with_noise(host.emplace(Space::host, host_bytes).bytes());
    return host_read(host->bytes());
  });
  if (host) attempt("file_read", [&] { return file_read(host->bytes()); });
  if (!with_device) return ceilings;

  std::optional<Block> target;
  attempt("host_to_device", [&] {
    target.emplace(Space::device, std::min(u64{1} << 30, device::available_memory() / 2));
    const Block pinned(Space::pinned, std::min(u64{128} << 20, target->bytes().size()));
    fill_with_noise(pinned.bytes());
    // In long copies and in shorter ones. They also leave noise for device_read to read.
    return best_rate(target->bytes().size(), 2, 3, [&](int loop) {
      const u64 step = pinned.bytes().size() >> (3 * loop);
      return device_ns([&] {
        for (u64 done = 0; done < target->bytes().size(); done += step) {
          device::copy(&target->bytes()[done],
                       pinned.bytes().slice(0, std::min(step, target->bytes().size() - done)));
        }
      });
    });
  });
  if (!target) return ceilings;
  attempt("device_read", [&] {
    return best_rate(target->bytes().size(), device::read_loops, 15,
                     [&](int loop) { return device_ns([&] { device::read(target->bytes(), loop); }); });
  });
  return ceilings;
}

}  // namespace tally
