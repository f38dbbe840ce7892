// Runs jobs in a forked process, so that a crash, a hang or a poisoned CUDA context costs one job.
// The supervisor itself never starts CUDA or OpenMP, which do not survive a fork. A worker inherits
// the supervisor's inputs and references, and nothing that it does to them lasts.
#pragma once

#include <functional>

#include "harness/measure/pulse.hpp"
#include "harness/record/json.hpp"

namespace tally {

// In a worker: returns an outcome, which is an object with a "status". An exception becomes one.
using Job = std::function<Json(std::size_t index, const Pulse& pulse)>;

// Calls `done` in this process for each job in order. A job times out after `timeout_seconds`
// without a pulse. After any failure the next job gets a fresh worker.
void run_in_workers(std::size_t jobs, double timeout_seconds, const Job& job,
                    const std::function<void(std::size_t index, const Json& outcome)>& done);

Json run_in_worker(double timeout_seconds, const std::function<Json(const Pulse&)>& job);

}  // namespace tally
