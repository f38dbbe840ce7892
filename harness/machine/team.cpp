#include "harness/machine/team.hpp"

#include <omp.h>
#include <sched.h>

namespace tally {
namespace {

// Moves this thread to the n-th allowed CPU, without pinning it there. A failure is harmless.
void migrate_to_cpu(const cpu_set_t& allowed, int n) {
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed) || n-- != 0) continue;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    sched_setaffinity(0, sizeof allowed, &allowed);
    return;
  }
}

}  // namespace

void wake_team(int threads) {
  if (threads == 1) return;
  // With spare CPUs the scheduler finds idle ones itself, and knows which of them share a core.
  cpu_set_t allowed;
  const bool place = omp_get_proc_bind() == omp_proc_bind_false &&
                     sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) == threads;
#pragma omp parallel num_threads(threads)
  {
    if (place) migrate_to_cpu(allowed, omp_get_thread_num());
#pragma omp barrier
  }
}

}  // namespace tally
