#include "harness/run/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <system_error>
#include <thread>

#include "harness/machine/descriptor.hpp"
#include "harness/machine/host.hpp"
#include "harness/machine/shared_memory.hpp"
#include "harness/python/instance.hpp"
#include "harness/python/load.hpp"
#include "harness/record/rows.hpp"

namespace tally {
namespace {

[[noreturn]] void throw_system_error(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // it has died already
}

// This is in shared memory, so that a heartbeat wakes no process while a sample is being timed.
struct WorkerStatus {
  std::atomic<u64> beats = 0;
  std::array<char, 200> step{};

  void heartbeat(std::string_view words) {
    step[words.copy(step.data(), step.size() - 1)] = '\0';
    ++beats;
  }

  std::string during() const {
    const std::string words(step.data(), strnlen(step.data(), step.size()));
    return words.empty() ? "" : " during " + words;
  }
};

Json attempt(const Job& job, std::size_t index, WorkerStatus& status) {
  try {
    status.heartbeat("");
    return job(index, [&](std::string_view step) { status.heartbeat(step); });
  } catch (const OverBudget& error) {
    Json outcome = unmeasured_outcome("skipped", error.what());
    outcome["projected_ns"] = std::round(error.projected_ns);
    return outcome;
  } catch (const Unavailable& error) {
    return unmeasured_outcome("skipped", error.what());
  } catch (const std::bad_alloc&) {
    return unmeasured_outcome("skipped", host::allocation_failure().what());
  } catch (const Wrong& error) {
    return unmeasured_outcome("wrong", error.what());
  } catch (const python::Raised& error) {
    Json outcome = unmeasured_outcome("crashed", error.what() + status.during());
    outcome["traceback"] = error.traceback;
    return outcome;
  } catch (const std::exception& error) {
    return unmeasured_outcome("crashed", error.what() + status.during());
  } catch (...) {
    return unmeasured_outcome("crashed", "an unknown exception" + status.during());
  }
}

// One process, which runs the jobs from `first` on and writes a line for each.
class Worker {
 public:
  Worker(const Job& job, std::size_t first, std::size_t jobs) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot make a pipe for a worker");
    lines_ = Descriptor(ends[0]);
    const Descriptor out(ends[1]);

    std::cout.flush();
    std::fflush(nullptr);
    std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, waitpid cannot get the worker's status
    const pid_t supervisor = getpid();
    pid_ = fork();
    if (pid_ < 0) throw_system_error("cannot start a worker");
    if (pid_ != 0) return;

    die_with(supervisor);
    const rlimit no_core{};  // a core dump would hold the whole input
    setrlimit(RLIMIT_CORE, &no_core);
    // A variant's own processes, such as a pool's, must neither hold the pipe open nor outlive the worker.
    static int pipe_end = -1;
    pipe_end = out.get();
    static std::atomic<pid_t> forker = 0;
    const auto in_child = [] {
      close(std::exchange(pipe_end, -1));
      die_with(forker);
    };
    pthread_atfork([] { forker = getpid(); }, nullptr, in_child);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // standard output is for results
    for (std::size_t index = first; index < jobs; ++index) {
      const Json outcome = attempt(job, index, *status_);
      if (!out.write_all(to_line(outcome) + '\n') || is_failure(outcome)) break;
    }
    _exit(0);
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  Json next_outcome(double timeout_seconds) {
    // The timeout counts polls instead of wall time, so that a run that was suspended does not look hung.
    const double wait_seconds = std::min(1.0, timeout_seconds / 4);
    u64 beats = 0;
    double quiet_seconds = 0;
    while (unread_.find('\n') == std::string::npos) {
      pollfd ready{lines_.get(), POLLIN, 0};
      if (poll(&ready, 1, static_cast<int>(wait_seconds * 1000) + 1) <= 0) {
        const u64 before = std::exchange(beats, status_->beats.load());
        quiet_seconds = beats == before ? quiet_seconds + wait_seconds : 0;
        if (quiet_seconds < timeout_seconds) continue;
        stop();
        return unmeasured_outcome("timeout",
                                  fmt::format("no answer in {:g} s{}", timeout_seconds, status_->during()));
      }
      std::array<char, 4096> bytes{};
      const ssize_t count = read(lines_.get(), bytes.data(), bytes.size());
      if (count > 0) unread_.append(bytes.data(), count);
      if (count == 0) return unmeasured_outcome("crashed", cause_of_death() + status_->during());
    }
    const std::size_t end = unread_.find('\n');
    Json outcome = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    return outcome;
  }

  // Lets the worker exit by itself, so that a profiler or sanitizer can write its report.
  void let_finish(double timeout_seconds) const {
    pollfd closed{lines_.get(), POLLIN, 0};
    if (pid_ > 0) poll(&closed, 1, static_cast<int>(std::min(timeout_seconds, 1e5) * 1000));
  }

 private:
  // Kills the worker and returns its wait status. A process that is already exiting keeps its own status.
  int stop() {
    int status = 0;
    if (pid_ <= 0) return status;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status;
  }

  std::string cause_of_death() {
    const int status = stop();
    if (!WIFSIGNALED(status)) return fmt::format("exited with code {}", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    // A batch scheduler kills a job's processes one by one. If the supervisor is next, the cell did not crash
    // and must stay unrecorded for --resume, so this waits.
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP)
      std::this_thread::sleep_for(std::chrono::seconds(2));
    return fmt::format("signal {} ({}{})", signal, strsignal(signal),
                       signal == SIGKILL ? ", perhaps for lack of memory" : "");
  }

  std::shared_ptr<WorkerStatus> status_ = make_shared_across_fork<WorkerStatus>();
  Descriptor lines_;
  pid_t pid_ = 0;
  std::string unread_;
};

}  // namespace

void run_in_workers(std::size_t jobs, double timeout_seconds, const Job& job, const Done& done) {
  for (std::size_t index = 0; index < jobs;) {
    Worker worker(job, index, jobs);
    for (bool healthy = true; healthy && index < jobs; ++index) {
      const Json outcome = worker.next_outcome(timeout_seconds);
      healthy = !is_failure(outcome);
      done(index, outcome);
    }
    worker.let_finish(timeout_seconds);
  }
}

void run_variants(std::size_t jobs, const std::function<const Variant*(std::size_t)>& variant_of,
                  double timeout_seconds, const Job& job, const Done& done) {
  constexpr double python_timeout_factor = 4;
  std::map<std::pair<bool, std::string>, std::vector<std::size_t>> groups;  // by language and loaded file
  for (std::size_t i = 0; i < jobs; ++i) {
    const Variant& variant = *variant_of(i);
    groups[{variant.python, python::was_loaded(variant) ? variant.name : ""}].push_back(i);
  }
  for (const auto& group : groups) {
    const bool python = group.first.first;
    const std::vector<std::size_t>& chosen = group.second;
    run_in_workers(
        chosen.size(), timeout_seconds * (python ? python_timeout_factor : 1),
        [&](std::size_t i, const Heartbeat& heartbeat) { return job(chosen[i], heartbeat); },
        [&](std::size_t i, const Json& outcome) { done(chosen[i], outcome); });
  }
}

Json run_in_worker(double timeout_seconds, const std::function<Json(const Heartbeat&)>& job) {
  Json result;
  run_in_workers(
      1, timeout_seconds, [&](std::size_t, const Heartbeat& heartbeat) { return job(heartbeat); },
      [&](std::size_t, const Json& outcome) { result = outcome; });
  return result;
}

}  // namespace tally
