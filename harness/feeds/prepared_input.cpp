#include "harness/feeds/prepared_input.hpp"

#include "harness/api/checksum.hpp"
#include "harness/machine/caches.hpp"

namespace tally {
namespace {

u64 tables_checksum(const Problem& problem, const AnyData& data) {
  u64 sum = 0;
  for (const Column& table : problem.tables(data.setup)) sum = checksum(table.bytes, sum);
  return sum;
}

}  // namespace

u64 input_checksum(const Problem& problem, const AnyData& data) {
  u64 sum = tables_checksum(problem, data);
  for (const Column& column : problem.columns(data.input)) sum = checksum(column.bytes, sum);
  return sum;
}

void evict_columns(const Problem& problem, const AnyInput& host) {
  for (const Column& column : problem.columns(host)) evict_from_host_caches(column.bytes);
}

PreparedInput::PreparedInput(const Problem& problem, AnyData data)
    : problem_(problem),
      data_(std::move(data)),
      tables_checksum_(tables_checksum(problem, data_)),
      checksum_(input_checksum(problem, data_)) {}

const Staging& PreparedInput::staged(Space space) {
  std::unique_ptr<Staging>& staging = copy_in(space).holder;
  if (!staging) {
    staging = std::make_unique<Staging>(problem_, space, std::vector{data_.input}, true);
    staging->place(data_.input);
  }
  return *staging;
}

AnyInput PreparedInput::prefix(Space space, u64 items) {
  return staged(space).view(problem_.slice(data_.input, 0, items));
}

const TemporaryFile& PreparedInput::in_file() {
  if (!in_file_.holder)
    in_file_.holder = std::make_unique<TemporaryFile>(problem_.columns(data_.input).front().bytes);
  return *in_file_.holder;
}

// Returns the parts of a copy that are out of date: those of its last edits, and those of the current ones.
Parts PreparedInput::take_edits(Parts& edited) const {
  Parts stale = std::exchange(edited, {});
  for (const Editor::Edit& edit : editor_.edits()) edited.push_back(edit.place);
  stale.insert(stale.end(), edited.begin(), edited.end());
  return stale;
}

void PreparedInput::publish(Space space) {
  staged(space).refresh(data_.input, take_edits(copy_in(space).edited));
}

void PreparedInput::publish_file() {
  const std::byte* const first = problem_.columns(data_.input).front().bytes.data();
  for (const Span<const std::byte> part : take_edits(in_file_.edited))
    in_file().overwrite(part.data() - first, part);
}

void PreparedInput::check_intact(Space space) {
  editor_.undo();
  if (copy_in(space).holder) {
    publish(space);
    staged(space).check_intact();
  }
  if (!data_.storage.guards_intact() || tables_checksum(problem_, data_) != tables_checksum_)
    throw ChangedInput();
}

}  // namespace tally
