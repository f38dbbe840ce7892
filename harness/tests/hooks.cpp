// What tally_with_fixtures does differently from tally, to make the tests quick and repeatable.

#include <pthread.h>

#include <csignal>
#include <cstdlib>

#include "harness/measure/ceilings.hpp"

namespace tally {
namespace {

bool install_hooks() {
  // Tests start `bench` hundreds of times, and ceilings on 64 MiB would be most of each run.
  least_ceiling_bytes = u64{1} << 20;
  // This lets watched_run.py catch the start of every worker, however briefly it lives.
  if (std::getenv("TALLY_TEST_STOP_AFTER_FORK") != nullptr)
    pthread_atfork(nullptr, [] { std::raise(SIGSTOP); }, nullptr);
  return true;
}

[[maybe_unused]] const bool installed = install_hooks();

}  // namespace
}  // namespace tally
