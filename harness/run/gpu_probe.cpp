#include "harness/run/gpu_probe.hpp"

#include "harness/machine/device.hpp"
#include "harness/record/context.hpp"
#include "harness/run/workers.hpp"

namespace tally {

Json probe_gpu(const WorkerSettings& settings) {
  constexpr double timeout_seconds = 120;  // a driver with many cards can be slow to start
  device::choose(settings.device.value_or(0));
  const Json outcome = run_in_worker(timeout_seconds, [](const Heartbeat& heartbeat) {
    heartbeat("CUDA's start-up");
    return Json{{"status", "ok"}, {"context", describe_gpu()}};
  });
  if (outcome.at("status") == "ok") return outcome.at("context");
  const std::string reason = outcome.at("reason");
  if (settings.require_gpu || settings.device) throw InputError(reason);
  return {{"cuda_startup_seconds", nullptr}, {"gpu", nullptr}, {"no_gpu_reason", reason}};
}

}  // namespace tally
