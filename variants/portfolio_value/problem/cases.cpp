// The verify cases, which a variant must pass before it is timed. In the exact cases weights and prices are
// small multiples of an eighth, so that one lost term shows in a sum of any length.

#include "datasets/generators/generate.hpp"
#include "datasets/generators/random.hpp"
#include "datasets/texts.hpp"
#include "variants/portfolio_value/problem/catalogue.hpp"

namespace tally::portfolio_value {
namespace {

using Inputs = std::vector<Data>;
using Sizes = std::vector<u64>;
using datasets::generate;
using datasets::Random;

// Word `word` of the name with a given number. Name 0 is all zeros and name 1 all ones, which tables
// like to reserve. The others differ from many in one word only, and in its low or its high half only.
u64 name_word(u64 number, u32 word, u32 words) {
  if (number < 2) return 0 - number;
  const u64 rest = number / words / 2 + 1;
  return word == number % words ? rest << (number / words % 2 * 32) : 0;
}

// The table has `count` names from number `first` on. Positions also use names below and above those.
struct Market {
  u32 words;
  u64 count;
  u64 first = 0;
  double unit = 0.125;

  Data table() const {
    Data data;
    const auto quote = [&, random = Random(count)](u64 i) {
      return Quote{unit * static_cast<double>(random.below(4000, 2 * i)),
                   unit * (static_cast<double>(random.below(81, 2 * i + 1)) - 40)};
    };
    const auto word = [&](u64 i) { return name_word(first + i / words, i % words, words); };
    data.setup = {words, generate<u64>(data.storage, count * words, word),
                  generate<Quote>(data.storage, count, quote)};
    return data;
  }

  // Makes one batch from each list of portfolio sizes.
  Inputs batches(const std::vector<Sizes>& all, u64 first_position = 0) const {
    const Data shared = table();
    Inputs inputs;
    for (const Sizes& sizes : all) {
      Data data = shared;
      const Random random(inputs.size() + 1);
      const Span<u64> offsets = data.storage.allocate<u64>(sizes.size() + 1);
      offsets[0] = first_position;
      for (u64 p = 0; p < sizes.size(); ++p) offsets[p + 1] = offsets[p] + sizes[p];
      const u64 positions = offsets[sizes.size()] - first_position;
      const auto word = [&](u64 i) {
        return name_word(random.below(first + count + count / 4 + 2, i / words), i % words, words);
      };
      const auto weight = [&](u64 i) { return unit * (static_cast<double>(random.bits(i) % 64) - 16); };
      data.input = {generate<u64>(data.storage, positions * words, word),
                    generate<double>(data.storage, positions, weight), offsets, first_position};
      inputs.push_back(data);
    }
    return inputs;
  }
};

Sizes random_sizes(u64 portfolios, u64 below) {
  const Random random(below);
  Sizes sizes(portfolios);
  for (u64 p = 0; p < portfolios; ++p) sizes[p] = random.below(below, p);
  return sizes;
}

// Long runs of empty portfolios and of single positions, beside a portfolio that many threads share.
Sizes skewed(u64 run, u64 longest) {
  Sizes sizes;
  for (const Sizes& part : {Sizes(run, 0), Sizes{longest}, Sizes(run, 0), Sizes(run, 1), random_sizes(run, 4),
                            Sizes{longest / 3, longest / 2}, Sizes(run, 0)})
    sizes.insert(sizes.end(), part.begin(), part.end());
  return sizes;
}

Inputs lengths() {
  std::vector<Sizes> all;
  for (const u64 size : datasets::awkward_lengths()) {
    if (size < 5000) all.push_back(size % 2 == 0 ? Sizes{size} : Sizes{size / 2, size - size / 2});
  }
  return Market{1, 300}.batches(all);
}

// Batches cut from a longer one within its portfolios, where offsets are past 2^32.
Inputs slices() {
  const Data whole = Market{1, 300}.batches({random_sizes(40, 300)}, (u64{1} << 32) - 1000).front();
  Inputs inputs(3, whole);
  inputs[1].input = Contract::slice(whole.input, 777, 3001);
  inputs[2].input = Contract::slice(whole.input, 2000, 2001);
  return inputs;
}

// Adding a tenth to one double this many times is wrong by more than the limit.
Inputs like_terms() {
  constexpr u64 count = 100'000'000;
  Data data;
  const auto zero = [](u64) { return 0; };
  data.setup = {1, generate<u64>(data.storage, 1, zero),
                generate<Quote>(data.storage, 1, [](u64) { return Quote{1, 3}; })};
  data.input = {generate<u64>(data.storage, count, zero),
                generate<double>(data.storage, count, [](u64) { return 0.1; }),
                generate<u64>(data.storage, 2, [](u64 i) { return i * count; })};
  return {data};
}

// The sizes are drawn only when the case is made, since every start of the program lists the cases.
BasicCase<Data> exact(const std::string& name, const Market& market, std::vector<Sizes> (*sizes)()) {
  return {name, [=] { return market.batches(sizes()); }, true};
}

}  // namespace

std::vector<BasicCase<Data>> all_cases() {
  // Two have equal sizes, so that a cached answer shows.
  const auto edges = [] {
    return std::vector<Sizes>{{1},
                              {},
                              {0},
                              {0, 0, 0},
                              {0, 3, 0, 0, 2, 0},
                              {32, 32},
                              {32, 32},
                              {31, 1, 33, 0},
                              random_sizes(100, 70),
                              {1}};
  };
  const auto ordinary = [] { return std::vector<Sizes>{random_sizes(30, 200)}; };
  const auto many = [] { return std::vector<Sizes>{random_sizes(4000, 200)}; };
  return {exact("small/edges", {1, 40}, edges),
          exact("small/no_names", {1, 0}, ordinary),
          exact("small/one_name/zeros", {1, 1}, ordinary),
          exact("small/one_name/other", {2, 1, 2}, ordinary),
          exact("small/no_zero_name", {1, 100, 2}, ordinary),
          exact("small/names_of_16", {2, 500}, edges),
          exact("small/names_of_32", {4, 500}, edges),
          {"small/lengths", lengths, true},
          {"small/slices", slices, true},
          exact("small/skewed", {1, 300}, [] { return std::vector<Sizes>{skewed(3000, 20'001)}; }),
          // Tenths, which float32 would round too much.
          {"small/rounding", [=] { return Market{1, 300, 0, 0.1}.batches(ordinary()); }},
          exact("medium/few_names/16", {2, 500}, many),
          exact("medium/few_names/32", {4, 500}, many),
          // Tables too large for shared memory.
          exact("medium/many_names/8", {1, 30'000}, many),
          exact("medium/many_names/16", {2, 30'000}, many),
          exact("medium/many_names/32", {4, 30'000}, many),
          exact("medium/most_names", {1, 200'000}, many),
          exact("medium/skewed", {1, 5000}, [] { return std::vector<Sizes>{skewed(100'000, 1'500'001)}; }),
          {"large/one_portfolio", [] { return Market{1, 4000}.batches({{7, 100'000'000, 7}}); }, true, true},
          {"large/like_terms", like_terms, false, true},
          // Its columns pass 2^32 bytes.
          {"large/long_columns", [] { return Market{4, 100}.batches({random_sizes(1'400'000, 200)}); }, true,
           true}};
}

}  // namespace tally::portfolio_value
