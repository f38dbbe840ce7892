#include "harness/feeds/prepared_input.hpp"

#include "harness/api/checksum.hpp"
#include "harness/machine/caches.hpp"

namespace tally {

u64 input_checksum(const Problem& problem, const AnyData& data) {
  u64 sum = 0;
  for (const Column& table : problem.tables(data.setup)) sum = checksum(table.bytes, sum);
  for (const Column& column : problem.columns(data.input)) sum = checksum(column.bytes, sum);
  return sum;
}

void evict_columns(const Problem& problem, const AnyInput& host) {
  for (const Column& column : problem.columns(host)) evict_from_host_caches(column.bytes);
}

AnyInput PreparedInput::prefix(Space space, u64 items) {
  const AnyInput host = problem_.slice(data_.input, 0, items);
  return space == Space::device ? on_device().view(host) : host;
}

const Staging& PreparedInput::on_device() {
  if (!staging_) {
    staging_ = std::make_unique<Staging>(problem_, Space::device, std::vector{data_.input});
    staging_->place(data_.input);
  }
  return *staging_;
}

const TemporaryFile& PreparedInput::in_file() {
  if (!file_) file_ = std::make_unique<TemporaryFile>(problem_.columns(data_.input).front().bytes);
  return *file_;
}

void PreparedInput::check_intact(Space space) const {
  if (space == Space::device) {
    if (staging_) staging_->check_intact();
  } else if (!data_.storage.guards_intact() || input_checksum(problem_, data_) != checksum_) {
    throw ChangedInput();
  }
}

}  // namespace tally
