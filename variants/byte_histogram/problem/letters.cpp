#include "variants/byte_histogram/problem/letters.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

#include "datasets/formats/encoding.hpp"
#include "datasets/formats/unicode.hpp"
#include "harness/api/parallel.hpp"

namespace tally::byte_histogram {
namespace {

using datasets::Character;
using datasets::first_character;

// A cluster is a character with the marks that follow it. Each can be folded on its own, so they are counted
// first, and only the distinct ones are folded.
using Clusters = std::map<std::string, u64>;

// The limit of Unicode's Stream-Safe Text Format, which no language comes near.
constexpr u64 max_marks = 30;
constexpr u64 max_cluster_bytes = 4 * (max_marks + 2);

// Finds the first offset from `at` on where a cluster starts.
u64 cluster_start(std::string_view text, u64 at) {
  if (at == 0) return 0;
  for (int n = 0; n < 3 && at < text.size() && datasets::is_continuation_byte(text[at]); ++n) ++at;
  for (u64 n = 0; n < max_marks && at < text.size(); ++n) {
    const Character next = first_character(text.substr(at));
    if (!next.combines()) break;
    at += next.bytes;
  }
  return at;
}

// Counts all clusters except single ASCII characters.
Clusters clusters_in(std::string_view text) {
  Clusters clusters;
  std::vector<u32> singles(0x10000);  // by code point; most clusters are one, and skip the map
  Character base{' '};
  u64 start = 0;
  u64 marks = 0;
  const auto end_cluster = [&](u64 at) {
    if (marks != 0 || static_cast<u32>(base.code) >= singles.size()) {
      ++clusters[std::string(text.substr(start, at - start))];
    } else if (base.code >= 0x80) {
      ++singles[base.code];
    }
  };
  for (u64 at = 0; at < text.size();) {
    const bool ascii = static_cast<u8>(text[at]) < 0x80;
    const Character next = ascii ? Character{text[at]} : first_character(text.substr(at));
    if (!ascii && marks < max_marks && next.combines()) {
      ++marks;
    } else {
      end_cluster(at);
      base = next;
      start = at;
      marks = 0;
    }
    at += next.bytes;
  }
  end_cluster(text.size());
  for (Character each{0x80}; static_cast<u32>(each.code) < singles.size(); ++each.code) {
    if (singles[each.code] != 0) clusters[each.utf8()] += singles[each.code];
  }
  return clusters;
}

class ClusterCounter final : public Filter {
 public:
  using Filter::Filter;

  u64 read(u64 offset, Span<std::byte> to) override {
    const u64 got = source().read(offset, to);
    pending_.append(reinterpret_cast<const char*>(to.data()), got);
    // The last cluster may continue in the next read.
    count_up_to(
        got == 0 ? pending_.size()
                 : cluster_start(pending_, pending_.size() - std::min(pending_.size(), max_cluster_bytes)));
    return got;
  }

  // Complete once the text has been read to its end.
  const Clusters& clusters() const { return clusters_; }

 private:
  void count_up_to(u64 end) {
    constexpr u64 task_bytes = u64{512} << 10;
    const std::string_view text(pending_.data(), end);
    std::mutex mutex;
    parallel_for(datasets::is_ascii(text) ? 0 : end, task_bytes, [&](u64 first, u64 last) {
      first = cluster_start(text, first);
      const Clusters found = clusters_in(text.substr(first, cluster_start(text, last) - first));
      const std::scoped_lock lock(mutex);
      for (const auto& [cluster, count] : found) clusters_[cluster] += count;
    });
    pending_.erase(0, end);
  }

  std::string pending_;
  Clusters clusters_;
};

Clusters clusters_of(const SharedReader& text) {
  if (!text->size()) return dynamic_cast<const ClusterCounter&>(*text).clusters();
  ClusterCounter counter(text);
  std::vector<std::byte> buffer(std::min(*text->size(), u64{16} << 20));
  for (u64 at = 0, got = 1; got != 0; at += got) got = counter.read(at, {buffer.data(), buffer.size()});
  return counter.clusters();
}

}  // namespace

SharedReader with_letters_noted(SharedReader text) {
  return text->size() ? text : std::make_shared<ClusterCounter>(std::move(text));
}

std::map<std::string, u64> count_letters(const SharedReader& text, const Result& bytes, bool raw) {
  std::map<std::string, u64> letters;
  for (char letter = 'a'; letter <= 'z'; ++letter)
    letters[{letter}] = bytes[letter] + bytes[letter - 'a' + 'A'];
  if (std::accumulate(bytes.begin() + 0x80, bytes.end(), u64{0}) == 0) return letters;
  for (const auto& [cluster, count] : clusters_of(text)) {
    if (!raw && !datasets::is_utf8(cluster)) {
      throw InputError(text->name() + " is not UTF-8, so " + excerpt(cluster) + " could be any letter; " +
                       datasets::name_the_encoding);
    }
    // The histogram has already counted the e of a decomposed é.
    if (const Character base = first_character(cluster); base.bytes == 1 && base.is_letter())
      letters[datasets::folded(base.utf8())] -= count;
    const std::string folded = datasets::folded(cluster);
    for (std::string_view left = folded; !left.empty();) {
      const Character next = first_character(left);
      if (next.is_letter()) letters[next.utf8()] += count;
      left.remove_prefix(next.bytes);
    }
  }
  return letters;
}

}  // namespace tally::byte_histogram
