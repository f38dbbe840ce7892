#include "harness/record/rows.hpp"

#include <cmath>

#include "harness/api/registry.hpp"
#include "harness/measure/statistics.hpp"
#include "harness/record/context.hpp"

namespace tally {

Json to_json(const Params& params) {
  Json object = Json::object();
  for (const auto& [name, value] : params)
    object[name] = std::visit([](const auto& v) { return Json(v); }, value);
  return object;
}

Json measured_outcome(const Measurement& taken, const PreparedInput& prepared) {
  const Median median = median_of(taken.samples_ns);
  const auto per_second = [&](u64 count) { return static_cast<double>(count) / median.value * 1e9; };
  return {{"status", taken.error <= taken.error_limit ? "ok" : "inaccurate"},
          {"run_type", "iteration"},
          {"repetitions", 1},
          {"repetition_index", 0},
          {"iterations", taken.samples_ns.size()},
          {"real_time", median.value},
          {"cpu_time", std::round(taken.cpu_ns / static_cast<double>(taken.samples_ns.size()))},
          {"time_unit", "ns"},
          {"bytes_per_second", per_second(taken.counted_bytes)},
          {"items_per_second", per_second(taken.counted_items)},
          {"interval_ns", {median.low, median.high}},
          {"clock", taken.clock},
          {"graph", taken.graph},
          {"feed_threads", taken.feed_threads},
          {"error", taken.error},
          {"error_limit", taken.error_limit},
          {"reproducible", taken.reproducible},
          {"throttled", taken.throttled},
          {"sm_clock_mhz", taken.sm_clock_mhz ? Json(*taken.sm_clock_mhz) : Json()},
          {"setup_ns", taken.setup_ns},
          {"first_call_ns", taken.first_call_ns},
          {"scratch_bytes", taken.scratch_bytes},
          {"input_checksum", hex(prepared.checksum())},
          {"repeated", prepared.data().repeated},
          {"samples_ns", std::vector<u64>(taken.samples_ns.begin(), taken.samples_ns.end())}};
}

Json unmeasured_outcome(const std::string& status, const std::string& reason) {
  return {{"status", status}, {"reason", reason.empty() ? "no reason was given" : printable(reason)}};
}

Json make_row(const Cell& cell, const Json& outcome) {
  const Variant& variant = *cell.config.variant;
  Json row = {{"name", cell.name()},
              {"run_name", cell.name()},
              {"problem", cell.problem->name},
              {"variant", variant.name},
              {"backend", name_of(variant.backend)},
              {"peer", variant.role == Role::peer},
              {"champion", variant.role == Role::champion},
              {"summary", variant.summary},
              {"sums", name_of(variant.sums)},
              {"threaded", variant.threaded},
              {"tuning", cell.config.tuning},
              {"default_tuning", cell.config.tuning == standard_tuning(variant)},
              {"dataset", cell.input.dataset},
              {"params", to_json(cell.input.params)},
              {"size", cell.input.size},
              {"feed", cell.feed->name},
              {"threads", cell.config.threads}};
  row.update(outcome);
  return row;
}

bool is_measured(const Json& row) { return row.at("status") == "ok" || row.at("status") == "inaccurate"; }
bool is_failure(const Json& row) { return !is_measured(row) && row.at("status") != "skipped"; }

}  // namespace tally
