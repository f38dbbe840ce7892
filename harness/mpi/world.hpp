// A thin wrapper around MPI_COMM_WORLD.
#pragma once

#include <string>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::mpi {

// Initialises and finalises MPI. A failed MPI call aborts the job.
struct World {
  int rank = 0;
  int size = 1;
  int rank_on_node = 0;
  int sharing_cores = 1;  // how many ranks may run on this rank's cores, including itself

  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // An all-gather: every rank calls it, and gets every rank's value.
  std::vector<u64> gather(u64 value) const;

  static void send(int to, const std::vector<std::string>& parts);
  static std::vector<std::string> receive(int from);

  [[noreturn]] static void abort(int exit_code);
};

}  // namespace tally::mpi
