// Collects a column of names, normalized and zero-padded to as few 64-bit words as the longest needs.
#pragma once

#include <bit>

#include "datasets/tables/cells.hpp"
#include "datasets/tables/table.hpp"

namespace tally::portfolio_value {

// The form in which names are matched, whatever their case and their accents' encoding.
inline std::string normalized_name(std::string_view cell) {
  std::string name = datasets::normalized(cell);
  std::ranges::transform(name, name.begin(), datasets::ascii_upper);
  return name;
}

// Returns name i of an array, without its padding.
inline std::string_view name_at(const u64* names, u64 i, u32 words) {
  const std::string_view padded(reinterpret_cast<const char*>(names + i * words), words * sizeof(u64));
  return padded.substr(0, padded.find('\0'));
}

class NameColumn {
 public:
  void reserve(u64 count) { names_.reserve(count * words_); }

  // Appends the current row's cell, and returns whether it is ASCII with no lower-case letter. Throws
  // InputError if it is not a valid name.
  bool read(const datasets::Chunk& chunk, std::size_t column) {
    const std::string_view cell = chunk.cell(column);
    u64 unusual = cell.size() > words_ * sizeof(u64) ? 1 : 0;
    u64 changed = 0;
    const auto add_word = [&](std::string_view rest) {
      const u64 word = chunk.row().first_word(rest);
      const u64 upper = datasets::upper_case_word(word);
      unusual |=
          (datasets::bytes_below(word, ' ') & datasets::first_bytes[std::min(rest.size(), sizeof(u64))]) |
          (word & datasets::top_bits);
      changed |= word ^ upper;
      names_.push_back(upper);
    };
    add_word(cell);
    for (u64 w = 1; w < words_; ++w) add_word(cell.substr(std::min(cell.size(), w * sizeof(u64))));
    if (unusual != 0) read_unusual(chunk, column);
    return (unusual | changed) == 0;
  }

  u32 words() const { return words_; }
  u64 size() const { return names_.size() / words_; }
  std::string_view text(u64 i) const { return name_at(names_.data(), i, words_); }
  void pop_back() { names_.resize(names_.size() - words_); }

  // Copies `count` names from `first` on, and pads each to `words`, which must be at least words().
  void copy(u64 first, u64 count, u64* to, u32 words) const {
    if (words == words_) return void(std::copy_n(names_.data() + first * words, count * words, to));
    for (u64 i = first; i < first + count; ++i)
      to = std::fill_n(std::copy_n(&names_[i * words_], words_, to), words - words_, 0);
  }

 private:
  static constexpr u64 max_bytes = 32;

  // The slow path replaces the last name, which is too long for the present width or not printable ASCII.
  [[gnu::noinline]] void read_unusual(const datasets::Chunk& chunk, std::size_t column) {
    pop_back();
    const std::string name = normalized_name(chunk.cell(column));
    const auto refuse = [&](std::string_view why) {
      chunk.refuse(column, fmt::format("{} has {}", excerpt(chunk.cell(column)), why));
    };
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
      refuse("a line end or another control character, which no name may have");
    if (name.size() > max_bytes)
      refuse(fmt::format("{} bytes, and a name may have {}", name.size(), max_bytes));
    if (name.size() > words_ * sizeof(u64))
      widen(static_cast<u32>(std::bit_ceil(ceil_div(name.size(), sizeof(u64)))));
    names_.resize(names_.size() + words_);
    std::ranges::copy(name, reinterpret_cast<char*>(&names_[names_.size() - words_]));
  }

  void widen(u32 words) {
    std::vector<u64> wider;
    wider.reserve(names_.capacity() / words_ * words);
    wider.resize(size() * words);
    copy(0, size(), wider.data(), words);
    names_ = std::move(wider);
    words_ = words;
  }

  u32 words_ = 1;
  std::vector<u64> names_;
};

}  // namespace tally::portfolio_value
