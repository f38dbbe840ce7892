#include "datasets/texts.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>

#include "datasets/formats/unicode.hpp"
#include "datasets/generators/random.hpp"
#include "datasets/real_data.hpp"

namespace tally::datasets {
namespace {

// The bytes that one thread fills at a time.
constexpr u64 page_bytes = 64 << 10;

Text real_text(Storage& storage, u64 size, const std::string& name) {
  const File file = read_real_data(name);
  const std::string_view whole = file.text();
  const Span<u8> text = repeated_text(storage, size, whole);
  // Spaces replace a last character that the size cuts short.
  for (u64 end = size; end > 0 && is_continuation_byte(whole[end % whole.size()]);) text[--end] = ' ';
  return {text, size > whole.size()};
}

}  // namespace

const SharedText& shared_text(std::string_view name) {
  const auto real = [](const char* file) {
    return [file](Storage& to, u64 size) { return real_text(to, size, file); };
  };
  static const std::vector<SharedText> all = {
      {"prose", "Made-up words, drawn by Zipf's law",
       [](Storage& to, u64 size) { return Text{prose(to, size)}; }},
      {"bible", "The King James Bible, repeated", real("bible_kjv.txt")},
      {"dictionary", "An English dictionary (GCIDE), repeated", real("gcide.txt.gz")},
      {"russian", "Russian sayings and jokes, repeated", real("russian.txt.gz")},
      {"chinese", "Chinese verse, sayings and manuals, repeated", real("chinese.txt.gz")},
      {"log", "A web server's access log", [](Storage& to, u64 size) { return Text{access_log(to, size)}; }},
      {"long_tail", "Like source code, with a new word every 100 bytes",
       [](Storage& to, u64 size) { return Text{long_tail(to, size)}; }},
      {"random", "Every byte value equally likely",
       [](Storage& to, u64 size) { return Text{random_text(to, size)}; }},
      {"constant", "Every byte is a",
       [](Storage& to, u64 size) { return Text{repeated_text(to, size, "a")}; }}};
  const auto found = std::ranges::find(all, name, &SharedText::name);
  if (found == all.end()) throw std::logic_error("no shared text is named " + std::string(name));
  return *found;
}

Span<u8> random_text(Storage& storage, u64 size, std::string_view alphabet, u64 seed) {
  const Random random(seed);
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, page_bytes, [&](u64 first, u64 last) {
    u64 bits = 0;
    for (u64 i = first; i < last; ++i, bits >>= 16) {
      if (i % 4 == 0) bits = random.bits(i / 4);
      const u64 draw = bits & 0xFFFF;
      text[i] = alphabet.empty() ? draw >> 8 : alphabet[draw * alphabet.size() >> 16];
    }
  });
  return text;
}

Span<u8> repeated_text(Storage& storage, u64 size, std::string_view pattern) {
  std::string period(pattern);
  while (period.size() < page_bytes) period += period;
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, period.size(),
               [&](u64 first, u64 last) { std::memcpy(&text[first], period.data(), last - first); });
  return text;
}

std::vector<u64> awkward_lengths() {
  std::vector<u64> lengths(36);
  std::iota(lengths.begin(), lengths.end(), 0);
  for (u64 full = 64; full <= 65536; full *= 2) lengths.insert(lengths.end(), {full - 1, full, full + 1});
  return lengths;
}

}  // namespace tally::datasets
