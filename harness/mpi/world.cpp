#include "harness/mpi/world.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

namespace tally::mpi {
namespace {

constexpr u64 longest_message = u64{1} << 30;  // MPI's counts are ints

int count_sharing_cores(MPI_Comm node) {
  int ranks = 0;
  MPI_Comm_size(node, &ranks);
  cpu_set_t mine;
  CPU_ZERO(&mine);
  sched_getaffinity(0, sizeof mine, &mine);  // on failure the set stays empty, and overlaps no other
  std::vector<cpu_set_t> all(ranks);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, node);
  const auto sharing = std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &mine);
    return CPU_COUNT(&other) != 0;
  });
  return std::max(1, static_cast<int>(sharing));
}

void send_length(int to, u64 length) { MPI_Send(&length, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD); }

u64 receive_length(int from) {
  u64 length = 0;
  MPI_Recv(&length, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return length;
}

int message_at(const std::string& part, u64 offset) {
  return static_cast<int>(std::min(longest_message, part.size() - offset));
}

}  // namespace

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
  sharing_cores = count_sharing_cores(node);
  MPI_Comm_free(&node);
}

World::~World() { MPI_Finalize(); }

std::vector<u64> World::gather(u64 value) const {
  std::vector<u64> all(size);
  MPI_Allgather(&value, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
  return all;
}

void World::send(int to, const std::vector<std::string>& parts) {
  send_length(to, parts.size());
  for (const std::string& part : parts) {
    send_length(to, part.size());
    for (u64 offset = 0; offset < part.size(); offset += longest_message)
      MPI_Send(&part[offset], message_at(part, offset), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
}

std::vector<std::string> World::receive(int from) {
  std::vector<std::string> parts(receive_length(from));
  for (std::string& part : parts) {
    part.resize(receive_length(from));
    for (u64 offset = 0; offset < part.size(); offset += longest_message)
      MPI_Recv(&part[offset], message_at(part, offset), MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return parts;
}

void World::abort(int exit_code) {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

}  // namespace tally::mpi
