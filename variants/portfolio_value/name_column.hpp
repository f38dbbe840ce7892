// A table's cells as names: in upper case, and padded with zeros to as few words as the longest needs.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <vector>

#include "datasets/stretch.hpp"
#include "harness/api/text.hpp"

namespace tally::portfolio_value {

class NameColumn {
 public:
  void reserve(u64 count) { all_.reserve(count * words_); }

  // Adds the cell of the current row. Throws InputError if it can be no name.
  void read(const datasets::Stretch& row, std::size_t column) {
    const std::string_view cell = row.cell(column);
    if (cell.size() > words_ * sizeof(u64)) widen_for(row, column);
    const auto add_word = [&](std::string_view rest) {
      const u64 word = row.word_of(rest);
      if ((datasets::bytes_below(word, ' ') & datasets::first_bytes[std::min(rest.size(), sizeof(u64))]) != 0)
        refuse(row, column, "a line end or another control character, which no name may have");
      all_.push_back(datasets::upper_case_word(word));
    };
    if (words_ == 1) return add_word(cell);
    for (u64 w = 0; w < words_; ++w) add_word(cell.substr(std::min(cell.size(), w * sizeof(u64))));
  }

  u32 words() const { return words_; }
  u64 size() const { return all_.size() / words_; }

  std::string_view text(u64 i) const {
    const std::string_view padded(reinterpret_cast<const char*>(&all_[i * words_]), words_ * sizeof(u64));
    return padded.substr(0, padded.find('\0'));
  }

  // Copies `count` names from `first` on, and pads each to `words`, which are no fewer than its own.
  void copy(u64 first, u64 count, u64* to, u32 words) const {
    if (words == words_) return void(std::copy_n(all_.data() + first * words, count * words, to));
    for (u64 i = first; i < first + count; ++i)
      to = std::fill_n(std::copy_n(&all_[i * words_], words_, to), words - words_, 0);
  }

 private:
  static constexpr u64 longest = 32;

  [[noreturn]] static void refuse(const datasets::Stretch& row, std::size_t column, std::string_view why) {
    row.refuse(column, fmt::format("{} has {}", excerpt(row.cell(column)), why));
  }

  [[gnu::noinline]] void widen_for(const datasets::Stretch& row, std::size_t column) {
    const u64 length = row.cell(column).size();
    if (length > longest)
      refuse(row, column, fmt::format("{} bytes, and a name may have {}", length, longest));
    const auto words = static_cast<u32>(std::bit_ceil(ceil_div(length, sizeof(u64))));
    std::vector<u64> wider;
    wider.reserve(all_.capacity() / words_ * words);
    wider.resize(size() * words);
    copy(0, size(), wider.data(), words);
    all_ = std::move(wider);
    words_ = words;
  }

  u32 words_ = 1;
  std::vector<u64> all_;
};

}  // namespace tally::portfolio_value
