#include "harness/record/advice.hpp"

#include <fmt/format.h>

#include <ostream>

#include "harness/api/errors.hpp"
#include "harness/record/rows.hpp"

namespace tally {
namespace {

enum class Place : std::uint8_t { device, host, file };

bool on_gpu(const Json& row) { return row.at("backend") == "cuda"; }
double ns_of(const Json& row) { return row.at("real_time"); }

bool overlap(const Json& a, const Json& b) {
  return a.at("interval_ns").at(0) <= b.at("interval_ns").at(1) &&
         b.at("interval_ns").at(0) <= a.at("interval_ns").at(1);
}

Place place_of(const Json& row) {
  const std::string feed = row.at("feed");
  if (feed.starts_with("file_")) return Place::file;
  return feed == "resident" && on_gpu(row) ? Place::device : Place::host;
}

const Json* fastest(const std::vector<Json>& rows, Place place, bool gpu) {
  const Json* best = nullptr;
  for (const Json& row : rows) {
    if (row.at("status") != "ok" || row.at("feed") == "command" || place_of(row) != place ||
        on_gpu(row) != gpu)
      continue;
    if (best == nullptr || ns_of(row) < ns_of(*best)) best = &row;
  }
  return best;
}

std::string in_words(const Json& row) {
  std::string words = label_of(row);
  const int threads = row.at("threads");
  words += on_gpu(row) ? " on the GPU" : fmt::format(" on {} CPU thread{}", threads, threads == 1 ? "" : "s");
  if (row.at("feed") != "resident") words += ", feed " + printable(to_text(row.at("feed")));
  return words + ", in " + format_duration(ns_of(row));
}

std::string advice_for(Place place, const Json& context, const std::vector<Json>& rows) {
  const Json* const cpu = fastest(rows, place, false);
  const Json* const gpu = fastest(rows, place, true);
  if (cpu == nullptr && gpu == nullptr)
    return place == Place::device && context.at("gpu").is_null()
               ? "not measured, since there is no usable GPU"
               : "not measured";
  if (cpu == nullptr || gpu == nullptr) return in_words(cpu == nullptr ? *gpu : *cpu);
  if (overlap(*cpu, *gpu))
    return fmt::format("a tie, since the intervals overlap: {}, or {}", in_words(*cpu), in_words(*gpu));
  if (ns_of(*cpu) <= ns_of(*gpu))
    return fmt::format("{}. The GPU is not worth the trip: its best takes {}", in_words(*cpu),
                       format_duration(ns_of(*gpu)));
  const double start_ns = 1e9 * context.at("cuda_startup_seconds").get<double>();
  if (ns_of(*gpu) + start_ns < ns_of(*cpu))
    return fmt::format("{}. That wins even after the {} that CUDA takes to start", in_words(*gpu),
                       format_duration(start_ns));
  return fmt::format("{}. But CUDA takes {} to start, so for one call use {}", in_words(*gpu),
                     format_duration(start_ns), in_words(*cpu));
}

}  // namespace

void print_advice(std::ostream& out, const Json& context, const std::vector<Json>& rows,
                  std::optional<double> table_ns) {
  const std::string from_file = table_ns
                                    ? fmt::format("reading the table took {}; after that, as in host memory",
                                                  format_duration(*table_ns))
                                    : advice_for(Place::file, context, rows);
  out << "\nAdvice: the fastest correct variant for this data, of those that ran\n"
      << "  Already on the GPU: " << advice_for(Place::device, context, rows) << ".\n"
      << "  In host memory:     " << advice_for(Place::host, context, rows) << ".\n"
      << "  In a file:          " << from_file << ".\n";
}

}  // namespace tally
