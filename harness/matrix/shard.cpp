#include "harness/matrix/shard.hpp"

#include "harness/matrix/values.hpp"

namespace tally {

std::pair<int, int> parse_shard(const std::string& text, std::size_t cells) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw InputError("--shard takes I/N, not " + excerpt(text));
  const i64 count = parse_integer("the N of --shard I/N", text.substr(slash + 1), 1, static_cast<i64>(cells));
  const i64 index = parse_integer("the I of --shard I/N", text.substr(0, slash), 1, count);
  return {static_cast<int>(index), static_cast<int>(count)};
}

std::vector<int> split_into_shards(const Cells& cells, int count) {
  std::vector<Cells> batches = group_by(cells, &Cell::input_key);
  if (std::ssize(batches) < count) batches = group_by(cells, &Cell::name);
  std::vector<int> shards;
  for (int turn = 0; const Cells& batch : batches)
    shards.insert(shards.end(), batch.size(), turn++ % count + 1);
  return shards;
}

}  // namespace tally
