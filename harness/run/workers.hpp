// Runs jobs in a forked worker process, so that a crash, a hang or a corrupted CUDA context costs only one
// job. The parent (the supervisor) never starts CUDA or OpenMP, which do not survive a fork. A worker
// inherits the supervisor's inputs and references copy-on-write, so it cannot damage them.
#pragma once

#include <functional>

#include "harness/api/variant.hpp"
#include "harness/matrix/json.hpp"
#include "harness/measure/heartbeat.hpp"

namespace tally {

// Runs in a worker and returns an outcome: an object with a "status". An exception is turned into an outcome.
using Job = std::function<Json(std::size_t index, const Heartbeat& heartbeat)>;

using Done = std::function<void(std::size_t index, const Json& outcome)>;

// Calls `done` in this process for each job, in order. A job times out after `timeout_seconds` without a
// heartbeat. After any failure the next job gets a fresh worker.
void run_in_workers(std::size_t jobs, double timeout_seconds, const Job& job, const Done& done);

// The same for jobs that each run a variant. The Python ones come last, in other workers, so that no
// interpreter or library's threads are in the process that times C++. They get longer, to import and compile.
// Those in the problems' folders share their imports, and each file of --load has an interpreter to itself.
void run_variants(std::size_t jobs, const std::function<const Variant*(std::size_t index)>& variant_of,
                  double timeout_seconds, const Job& job, const Done& done);

Json run_in_worker(double timeout_seconds, const std::function<Json(const Heartbeat&)>& job);

}  // namespace tally
