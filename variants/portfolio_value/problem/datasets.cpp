// Inputs for timing: generated tables, and portfolios of 5 to 200 positions.

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "datasets/generators/generate.hpp"
#include "datasets/generators/random.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"

namespace tally::portfolio_value {
namespace {

using datasets::generate;
using datasets::Random;

// Names are distinct because each spells a different number. Multiplying by this prime shuffles the
// numbers below any power of 26 or 36.
constexpr u64 shuffler = 7'368'787;

void spell(u64 number, std::string_view digits, Span<char> places) {
  for (char& place : places) {
    place = digits[number % digits.size()];
    number /= digits.size();
  }
}

// One to six letters, of which about half of all strings are taken, shortest first. Every eighth name
// has a share class after them, as in BRK.B.
std::array<u64, 1> ticker(u64 index) {
  u64 strings = 26;
  u64 length = 1;
  for (u64 taken = 13; index >= taken && length < 6; taken = strings / 2) {
    index -= taken;
    strings *= 26;
    ++length;
  }
  std::array<char, sizeof(u64)> name{};
  spell(index * shuffler % strings, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", {name.data(), length});
  if (index % 8 == 7) std::memcpy(&name[length], index % 16 == 7 ? ".A" : ".B", 2);
  return std::bit_cast<std::array<u64, 1>>(name);
}

// A country, nine letters or digits that start with zeros, and a digit.
std::array<u64, 2> isin(u64 index) {
  constexpr u64 codes = u64{36} * 36 * 36 * 36 * 36 * 36;
  constexpr std::string_view countries = "USUSUSUSGBDEJPFR";
  std::array<char, 2 * sizeof(u64)> name{};
  const u64 code = index * shuffler % codes;
  std::memcpy(name.data(), &countries[index % 8 * 2], 2);
  std::memcpy(&name[2], "000", 3);
  spell(code, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", {&name[5], 6});
  spell(code, "0123456789", {&name[11], 1});
  return std::bit_cast<std::array<u64, 2>>(name);
}

// Portfolios whose columns take exactly `bytes`. For that the last may be short, and some after it empty.
Span<const u64> draw_offsets(Storage& storage, u64 bytes, u64 name_words) {
  const Random random(1);
  const u64 position_words = name_words + 1;
  std::vector<u64> offsets;
  for (u64 left = bytes / sizeof(u64), end = 0; left != 0;) {
    --left;
    if (!offsets.empty()) {
      const u64 positions = std::min(5 + random.below(196, offsets.size()), left / position_words);
      left -= positions * position_words;
      end += positions;
    }
    offsets.push_back(end);
  }
  return generate<u64>(storage, offsets.size(), [&](u64 i) { return offsets[i]; });
}

// `pick(random, i, names)` gives the number of position i's name. The table holds only the even numbers, so
// that known and unknown names look alike.
template <auto spell_name, class Pick>
Data make(const Params& params, u64 bytes, Pick pick) {
  using Name = decltype(spell_name(0));
  constexpr u64 words = std::tuple_size_v<Name>;
  const auto count = static_cast<u64>(number_param(params, "names"));
  Data data;
  const Span<const Name> known = generate<Name>(data.storage, count, [](u64 i) { return spell_name(2 * i); });
  const auto as_words = [](Span<const Name> names) {
    return Span<const u64>(reinterpret_cast<const u64*>(names.data()), names.size() * words);
  };
  // In whole cents: a price from 1 to 500, and a change from -5 to 5.
  const auto quote = [random = Random(2)](u64 i) {
    return Quote{static_cast<double>(100 + random.below(49'901, 2 * i)) / 100,
                 (static_cast<double>(random.below(1001, 2 * i + 1)) - 500) / 100};
  };
  data.setup = {words, as_words(known), generate<Quote>(data.storage, count, quote)};

  const Span<const u64> offsets = draw_offsets(data.storage, bytes, words);
  const u64 positions = offsets.empty() ? 0 : offsets[offsets.size() - 1];
  const auto name = [&, random = Random(3)](u64 i) {
    const u64 index = pick(random, i, count);
    return index % 2 == 0 ? known[index / 2] : spell_name(index);
  };
  data.input = {
      as_words(generate<Name>(data.storage, positions, name)),
      generate<double>(data.storage, positions, [random = Random(4)](u64 i) { return random.unit(i); }),
      offsets};
  return data;
}

u64 any_known(const Random& random, u64 i, u64 count) { return 2 * random.below(count, i); }

Data uniform(const Params& params, u64 bytes) { return make<ticker>(params, bytes, any_known); }

Data zipf(const Params& params, u64 bytes) {
  const double width = datasets::portable_log(static_cast<double>(number_param(params, "names")) + 1);
  return make<ticker>(params, bytes, [width](const Random& random, u64 i, u64 count) {
    return 2 * (std::min(static_cast<u64>(datasets::portable_exp(random.unit(i) * width)), count) - 1);
  });
}

Data misses(const Params& params, u64 bytes) {
  return make<ticker>(params, bytes,
                      [](const Random& random, u64 i, u64 count) { return random.below(2 * count, i); });
}

Data long_names(const Params& params, u64 bytes) { return make<isin>(params, bytes, any_known); }

}  // namespace

std::vector<BasicDataset<Data>> all_datasets() {
  return {{"uniform", "Tickers of 1 to 8 bytes, all equally likely", uniform},
          {"zipf", "The same, drawn by Zipf's law", zipf},
          {"misses", "Half of the positions' names are not in the table", misses},
          {"long_names", "Names of 12 bytes, like ISINs, padded to 16", long_names}};
}

}  // namespace tally::portfolio_value
