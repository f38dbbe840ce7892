// Accumulates the windows of a stream on the device. Each window's list is appended to a log, which owns its
// letters. Counting the log's entries, weighted by their counts, merges them. That is done at the end, and
// whenever a long log has doubled, so memory follows the vocabulary and not the stream.
#pragma once

#include "variants/word_frequency/growing_table.cuh"

namespace tally::word_frequency {

// One thread per entry. The table's text is the entries' letters.
static __global__ void add_entries(const __grid_constant__ GlobalTable table, Span<const Entry> entries) {
  if (__any_sync(all_lanes, load_fresh(&table.totals->full) != 0) != 0) return;
  const Entry entry = thread_index() < entries.size() ? entries[thread_index()] : Entry{};
  const bool is_long = entry.length > sizeof(Key);
  const Key key = key_of(load_piece(table.text, entry.offset), is_long ? 0 : static_cast<u32>(entry.length));
  const u32 short_slot = table.find(entry.length != 0 && !is_long, key);
  const u32 long_slot = find_long(table, is_long, entry.offset, entry.length);
  table.add_at(is_long ? long_slot : short_slot, entry.count);
}

class WindowLists {
 public:
  explicit WindowLists(Resources& resources)
      : log_(Contract::make_output({}, 0, resources)), merged_(Contract::make_output({}, 0, resources)) {}

  void clear() {
    size_ = {};
    merge_at_ = min_merged_bytes;
  }

  // `count(list, kept)` counts a window with `table`, and lists it after what is kept of `list`.
  template <class Count>
  void append(GrowingTable& table, Stream stream, const Count& count) {
    count(log_, size_);
    if (measure_log() < merge_at_) return;
    merge_into(merged_, table, stream);
    std::swap(log_, merged_);
    merge_at_ = std::max(min_merged_bytes, 2 * measure_log());
  }

  void merge_into(Output& output, GrowingTable& table, Stream stream) const {
    const Span<const Entry> entries(log_.entries.data(), size_.words);
    table.fill_and_list({log_.letters.data(), size_.letters}, size_.words, output, {}, stream,
                        [&](const GlobalTable& empty) {
                          launch(add_entries, grid_over(entries.size()), stream, empty, entries);
                        });
  }

 private:
  static constexpr u64 min_merged_bytes = u64{32} << 20;

  // Returns its bytes.
  u64 measure_log() {
    size_ = {log_.entries.size(), log_.letters.size()};
    return size_.words * sizeof(Entry) + size_.letters;
  }

  Output log_;
  Output merged_;
  ListSize size_;  // of the log
  u64 merge_at_ = min_merged_bytes;
};

}  // namespace tally::word_frequency
