#include "harness/measure/ceilings.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "harness/api/errors.hpp"
#include "harness/api/parallel.hpp"
#include "harness/api/shares.hpp"
#include "harness/machine/block.hpp"
#include "harness/machine/caches.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/graph.hpp"
#include "harness/machine/mapping.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/team.hpp"
#include "harness/machine/temporary_file.hpp"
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

// Memory and buses draw less power on zeros and can then run faster, so the ceilings read random bits.
void fill_with_noise(Span<std::byte> bytes) {
  auto* const words = reinterpret_cast<u64*>(bytes.data());
  parallel_for(bytes.size() / sizeof(u64), u64{1} << 20, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) words[i] = i * i * 0x9E3779B97F4A7C15;
  });
}

double host_read(Span<const std::byte> bytes, int threads) {
  return best_rate(bytes.size(), host_read_loops, 5, [&](int loop) {
    evict_from_host_caches(bytes);
    wake_team(threads);
    const Stopwatch watch;
    read_host_memory(bytes, loop, threads);
    return watch.ns();
  });
}

double file_read(Span<const std::byte> bytes) {
  const TemporaryFile written(bytes);
  const InputFile file(written.path(), "the temporary file");
  constexpr u64 longest = u64{1} << 20;
  const Block buffers(Space::host, longest * available_threads());
  const double by_reads = best_rate(bytes.size(), 3, 3, [&](int loop) {
    const u64 step = longest >> (2 * loop);
    wake_team(available_threads());
    const Stopwatch watch;
    share_out(bytes.size(), available_threads(), [&](Shares& shares) {
      std::byte* const mine = &buffers.bytes()[longest * shares.thread()];
      while (const auto stretch = shares.next()) {
        for (u64 offset = stretch->first; offset < stretch->last; offset += step)
          file.read(offset, {mine, std::min(step, stretch->last - offset)});
      }
    });
    return watch.ns();
  });
  const double by_mapping = best_rate(bytes.size(), 1, 3, [&](int) {
    wake_team(available_threads());
    const Stopwatch watch;
    read_host_memory(Mapping(file, 0, bytes.size()).bytes(), host_read_loops - 1, available_threads());
    return watch.ns();
  });
  return std::max(by_reads, by_mapping);
}

template <class Work>
double device_ns(Work work) {
  evict_device_cache_and_pause();
  device::start_clock();
  work();
  device::stop_clock();
  return device::elapsed_ns();
}

// Every loop, launched plainly and as a graph, since variants are timed in both ways.
double device_read(Span<const std::byte> bytes) {
  return best_rate(bytes.size(), 2 * device::read_loops, 15, [&](int way) {
    const auto read = [&] { device::read(bytes, way / 2); };
    const auto graph = way % 2 == 0 ? nullptr : device::record_graph(read);
    return graph ? device_ns([&] { graph->launch(); }) : device_ns(read);
  });
}

}  // namespace

std::map<std::string, double> measure_ceilings(u64 host_bytes, bool with_device, const Heartbeat& heartbeat) {
  std::map<std::string, double> ceilings;
  const auto attempt = [&](const std::string& name, auto work) {
    heartbeat(name);
    try {
      ceilings[name] = work();
    } catch (const std::runtime_error& error) {
      warn("the ceiling " + name + " was not measured: " + error.what());
    }
  };

  std::optional<Block> host;
  attempt("host_read", [&] {
    fill_with_noise(host.emplace(Space::host, host_bytes).bytes());
    return host_read(host->bytes(), available_threads());
  });
  if (host) attempt("file_read", [&] { return file_read(host->bytes()); });
  if (!with_device) return ceilings;

  std::optional<Block> target;
  attempt("host_to_device", [&] {
    target.emplace(Space::device, std::min(u64{1} << 30, device::available_memory() / 2));
    const Block pinned(Space::pinned, std::min(u64{128} << 20, target->bytes().size()));
    fill_with_noise(pinned.bytes());
    // Tries long and short copies. They also leave random bits for device_read.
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
  attempt("device_read", [&] { return device_read(target->bytes()); });
  return ceilings;
}

double measure_read_limit(Space space) {
  const Block block(space, u64{64} << 20);
  fill(space, block.bytes(), std::byte{1});
  if (space == Space::device) return device_read(block.bytes());
  // On a busy machine, parallel threads all wait for whichever one was preempted. A single thread suffers
  // less.
  return std::max(host_read(block.bytes(), available_threads()),
                  host_read(block.bytes(), 1) * available_threads());
}

}  // namespace tally
