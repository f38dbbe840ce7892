// A thin wrapper around MPI_COMM_WORLD.
#pragma once

#include <string>
#include <vector>

#include "harness/api/types.hpp"

namespace tally::mpi {

// Initialises and finalises MPI. A failed MPI call aborts the job.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  int rank_on_node() const { return rank_on_node_; }
  // How many ranks may run on this rank's cores, including itself.
  int sharing_cores() const { return sharing_cores_; }

  // An all-gather: every rank calls it, and gets every rank's value.
  std::vector<u64> gather(u64 value) const;

  static void send(int to, const std::vector<std::string>& parts);
  static std::vector<std::string> receive(int from);

  [[noreturn]] static void abort(int exit_code);

 private:
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
  int sharing_cores_ = 1;
};

}  // namespace tally::mpi
