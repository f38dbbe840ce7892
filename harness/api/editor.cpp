#include "harness/api/editor.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace tally {
namespace {

// The harness owns the memory, and shows it to problems as constant.
void overwrite(Span<const std::byte> place, const void* from) {
  if (!place.empty()) std::memmove(const_cast<std::byte*>(place.data()), from, place.size());
}

}  // namespace

u64 Editor::random(u64 below) {
  static std::random_device source;
  return std::uniform_int_distribution<u64>(0, below - 1)(source);
}

std::vector<u64> Editor::places(u64 items) {
  constexpr u64 parts = 8;
  std::vector<u64> all;
  for (u64 part = 0; part < parts; ++part) {
    const u64 first = items * part / parts;
    const u64 length = items * (part + 1) / parts - first;
    for (u64 left = length == 0 ? 0 : 1 + random(4); left > 0; --left) all.push_back(first + random(length));
  }
  std::ranges::sort(all);
  return all;
}

void Editor::write(Span<const std::byte> place, const void* from) {
  edits_.push_back({place, {place.begin(), place.end()}});
  overwrite(place, from);
}

void Editor::undo(std::size_t kept) {
  for (; edits_.size() > kept; edits_.pop_back()) overwrite(edits_.back().place, edits_.back().before.data());
}

// A character's last byte may have any two lowest bits. ASCII stays printable.
u64 change_character(Span<const u8> text, u64 index, Editor& editor) {
  for (int n = 0; n < 3 && index + 1 < text.size() && (text[index + 1] & 0xC0) == 0x80; ++n) ++index;
  const auto near = static_cast<u8>(text[index] ^ (1 + Editor::random(3)));
  editor.set<u8>(text[index], near < ' ' || near == 0x7F ? 'x' : near);
  return index;
}

}  // namespace tally
