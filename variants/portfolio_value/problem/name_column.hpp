// A table's cells as names: in one case, and padded with zeros to as few words as the longest needs.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <vector>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/stretch.hpp"
#include "harness/api/errors.hpp"

namespace tally::portfolio_value {

// What all spellings of a name have in common.
inline std::string name_of(std::string_view cell) {
  std::string name = datasets::comparable(cell);
  std::ranges::transform(name, name.begin(), datasets::ascii_upper);
  return name;
}

// Name i of a column.
inline std::string_view name_at(const u64* names, u64 i, u32 words) {
  const std::string_view padded(reinterpret_cast<const char*>(names + i * words), words * sizeof(u64));
  return padded.substr(0, padded.find('\0'));
}

class NameColumn {
 public:
  void reserve(u64 count) { all_.reserve(count * words_); }

  // Adds the cell of the current row, and says whether it is plain: ASCII with no small letter. Throws
  // InputError if it can be no name.
  bool read(const datasets::Stretch& row, std::size_t column) {
    const std::string_view cell = row.cell(column);
    u64 unusual = cell.size() > words_ * sizeof(u64) ? 1 : 0;
    u64 changed = 0;
    const auto add_word = [&](std::string_view rest) {
      const u64 word = row.word_of(rest);
      const u64 upper = datasets::upper_case_word(word);
      unusual |=
          (datasets::bytes_below(word, ' ') & datasets::first_bytes[std::min(rest.size(), sizeof(u64))]) |
          (word & datasets::top_bits);
      changed |= word ^ upper;
      all_.push_back(upper);
    };
    add_word(cell);
    for (u64 w = 1; w < words_; ++w) add_word(cell.substr(std::min(cell.size(), w * sizeof(u64))));
    if (unusual != 0) read_again(row, column);
    return (unusual | changed) == 0;
  }

  u32 words() const { return words_; }
  u64 size() const { return all_.size() / words_; }
  std::string_view text(u64 i) const { return name_at(all_.data(), i, words_); }
  void pop_back() { all_.resize(all_.size() - words_); }

  // Copies `count` names from `first` on, and pads each to `words`, which are no fewer than its own.
  void copy(u64 first, u64 count, u64* to, u32 words) const {
    if (words == words_) return void(std::copy_n(all_.data() + first * words, count * words, to));
    for (u64 i = first; i < first + count; ++i)
      to = std::fill_n(std::copy_n(&all_[i * words_], words_, to), words - words_, 0);
  }

 private:
  static constexpr u64 longest = 32;

  [[gnu::noinline]] void read_again(const datasets::Stretch& row, std::size_t column) {
    pop_back();
    const std::string name = name_of(row.cell(column));
    const auto refuse = [&](std::string_view why) {
      row.refuse(column, fmt::format("{} has {}", excerpt(row.cell(column)), why));
    };
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
      refuse("a line end or another control character, which no name may have");
    if (name.size() > longest) refuse(fmt::format("{} bytes, and a name may have {}", name.size(), longest));
    if (name.size() > words_ * sizeof(u64))
      widen(static_cast<u32>(std::bit_ceil(ceil_div(name.size(), sizeof(u64)))));
    all_.resize(all_.size() + words_);
    std::ranges::copy(name, reinterpret_cast<char*>(&all_[all_.size() - words_]));
  }

  void widen(u32 words) {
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
