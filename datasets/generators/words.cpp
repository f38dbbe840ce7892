#include "datasets/generators/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <string>
#include <unordered_set>

#include "datasets/generators/random.hpp"
#include "harness/api/parallel.hpp"

namespace tally::datasets {
namespace {

using Words = std::vector<std::string>;

constexpr u64 page_bytes = 64 << 10;

// Fills a text a page at a time, on all threads. `append(page, first, n)` adds item n to the page that starts
// at byte `first`. Line ends take the place of an item that would cross to the next page.
template <class Append>
Span<u8> from_items(Storage& storage, u64 size, Append append) {
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, page_bytes, [&](u64 first, u64 last) {
    std::string page;
    u64 whole = 0;
    for (u64 n = 0; page.size() <= page_bytes; ++n) {
      whole = page.size();
      append(page, first, n);
    }
    page.resize(whole);
    page.resize(page_bytes, '\n');
    std::memcpy(&text[first], page.data(), last - first);
  });
  return text;
}

// Turns a draw in [0, 1) into a rank below `count`, by Zipf's law.
class Zipf {
 public:
  explicit Zipf(u64 count) : count_(count), width_(portable_log(static_cast<double>(count) + 1)) {}
  u64 operator()(double unit) const {
    return std::min(static_cast<u64>(portable_exp(unit * width_)) - 1, count_ - 1);
  }

 private:
  u64 count_;
  double width_;
};

// Makes up distinct words in order of rank.
Words make_vocabulary(u32 count) {
  // A letter is listed about as often as English uses it.
  constexpr std::string_view letters =
      "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxq"
      "z";
  const Random random(0x776F7264);
  Words words;
  std::unordered_set<std::string> taken;
  for (u64 draw = 0; words.size() < count;) {
    const u64 min_length = 1 + std::bit_width(words.size()) / 3;
    std::string word(min_length + random.below(min_length + 3, draw++), ' ');
    for (char& letter : word) letter = letters[random.below(letters.size(), draw++)];
    if (taken.insert(word).second) words.push_back(word);
  }
  return words;
}

// Appends `length` bytes of words with `joints` between them. The words are drawn by Zipf's law, so many such
// compounds start alike, as paths and qualified names do.
void append_compound(std::string& text, u64 length, const Words& words, std::string_view joints,
                     Random random) {
  const Zipf rank(words.size());
  const u64 end = text.size() + length;
  for (u64 draw = 0; text.size() < end; draw += 2)
    text.append(words[rank(random.unit(draw))]) += joints[random.below(joints.size(), draw + 1)];
  text.resize(end);
}

// From the start of 2024. The C library's calendar would take a lock.
std::string timestamp(u64 seconds) {
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::chrono::year_month_day date =
      std::chrono::sys_days(std::chrono::year(2024) / 1 / 1) + std::chrono::days(seconds / 86'400);
  return fmt::format("[{:02}/{}/{}:{:02}:{:02}:{:02} +0000]", static_cast<unsigned>(date.day()),
                     months.substr(u64{3} * (static_cast<unsigned>(date.month()) - 1), 3),
                     static_cast<int>(date.year()), seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
}

constexpr u64 id_letters = 7;
constexpr u64 id_count = u64{26} * 26 * 26 * 26 * 26 * 26 * 26;

// Appends letters that no other number below `id_count` has.
void append_id(std::string& text, u64 number) {
  constexpr u64 shuffler = 2'147'483'647;  // a prime, so multiplying by it is a permutation
  number = number % id_count * shuffler % id_count;
  for (u64 n = 0; n < id_letters; ++n, number /= 26) text += static_cast<char>('a' + number % 26);
}

}  // namespace

Span<u8> prose(Storage& storage, u64 size, u32 vocabulary, u64 seed) {
  constexpr u64 words_per_line = 12;
  const Words words = make_vocabulary(vocabulary);
  const Zipf rank(vocabulary);
  const Random random(seed);
  return from_items(storage, size, [&](std::string& page, u64 first, u64 n) {
    page.append(words[rank(random.unit(first + n))]) += n % words_per_line == words_per_line - 1 ? '\n' : ' ';
  });
}

Span<u8> access_log(Storage& storage, u64 size, u64 seed) {
  constexpr u64 host_count = 50'000;
  constexpr u64 page_count = 20'000;
  constexpr u64 bytes_per_second = 10'000;
  const Random site(0x73697465);
  const Words words = make_vocabulary(2000);
  Words hosts;
  Words requests;
  for (u64 i = 0; i < host_count; ++i) {
    const u64 bits = site.bits(i);
    hosts.push_back(fmt::format("10.{}.{}.{} - - ", bits & 0xFF, bits >> 8 & 0xFF, bits >> 16 & 0xFF));
  }
  for (u64 i = 0; i < page_count; ++i) {
    const Random page(i);
    std::string path = "/";
    append_compound(path, 16 + page.below(23, 0), words, "//-", Random(page.bits(1)));
    append_id(path, i);
    const bool missing = page.below(20, 2) == 0;
    requests.push_back(fmt::format(" \"{} {}.html HTTP/1.1\" {} {}\n",
                                   page.below(10, 3) == 0 ? "POST" : "GET", path, missing ? 404 : 200,
                                   missing ? 196 : 200 + page.below(60'000, 4)));
  }
  const Zipf host(host_count);
  const Zipf request(page_count);
  const Random random(seed);
  return from_items(storage, size, [&](std::string& page, u64 first, u64 n) {
    page += hosts[host(random.unit(first + 2 * n))];
    page += timestamp((first + page.size()) / bytes_per_second);
    page += requests[request(random.unit(first + 2 * n + 1))];
  });
}

// Every tenth word is a new name, and as many again repeat one: mostly a recent one, as in a source file.
Span<u8> long_tail(Storage& storage, u64 size) {
  constexpr u64 words_per_name = 10;
  // More than a page holds, so a few numbers are first used by a repeat.
  constexpr u64 names_per_page = 700;
  const Words common = make_vocabulary(5000);
  const Zipf rank(common.size());
  const Random random(1);
  const auto append_name = [&](std::string& page, u64 name) {
    const Random spelling(name);
    const u64 length = spelling.below(2, 0) == 0 ? 7 + spelling.below(10, 1) : 17 + spelling.below(20, 1);
    append_compound(page, length - id_letters, common, "__..(", Random(spelling.bits(2)));
    append_id(page, name);
  };
  return from_items(storage, size, [&](std::string& page, u64 first, u64 n) {
    const Random word(random.bits(first + n));
    const u64 newest = first / page_bytes * names_per_page + n / words_per_name;
    if (n % words_per_name == 0) {
      append_name(page, newest);
    } else if (word.below(words_per_name - 1, 0) == 0) {
      append_name(page, newest - Zipf(newest + 1)(word.unit(1)));
    } else {
      page += common[rank(word.unit(1))];
    }
    page += word.below(6, 2) != 0 ? " " : std::string_view("\n            ", 1 + 4 * word.below(4, 3));
  });
}

// Each line has one word of every length. A word starts with an id that no other of its length has.
Span<u8> unique_words(Storage& storage, u64 size) {
  constexpr u64 longest = 12;
  constexpr u64 line_bytes = (id_letters + longest + 2) * (longest - id_letters + 1) / 2;
  const Random random(1);
  const Span<u8> text = storage.allocate<u8>(size);
  parallel_for(size, 1024 * line_bytes, [&](u64 first, u64 last) {
    std::string lines;
    for (u64 line = first / line_bytes; first + lines.size() < last; ++line) {
      for (u64 length = id_letters; length <= longest; ++length) {
        append_id(lines, line + length * (id_count / longest));
        for (u64 n = id_letters; n < length; ++n)
          lines += static_cast<char>('a' + random.below(26, first + lines.size()));
        lines += length == longest ? '\n' : ' ';
      }
    }
    std::memcpy(&text[first], lines.data(), last - first);
  });
  for (u64 i = size; i > 0 && text[i - 1] > ' '; --i) text[i - 1] = ' ';
  return text;
}

}  // namespace tally::datasets
