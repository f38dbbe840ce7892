// Verifies and times standalone/portfolio_value.cu, the self-contained file to paste into other programs.

#define NO_MAIN
#include "harness/api/cuda/prepare.cuh"
#include "variants/portfolio_value/detail/names.hpp"
#include "variants/portfolio_value/standalone/portfolio_value.cu"

namespace tally::portfolio_value {
namespace {

static_assert(sizeof(Quote) == sizeof(portfolios::Quote) && sizeof(Total) == sizeof(portfolios::Total));

const portfolios::u64* words_of(Span<const u64> column) {
  return reinterpret_cast<const portfolios::u64*>(column.data());
}

template <u32 Words>
class OneFile {
 public:
  OneFile(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : names_(upload(setup.names, resources)),
        quotes_(upload(setup.quotes, resources)),
        table_{words_of(names_.span()), reinterpret_cast<const portfolios::Quote*>(quotes_.data()),
               static_cast<u32>(quotes_.size()), nullptr},
        slots_(resources.buffer<u32>(table_.slot_count())) {
    table_.slots = slots_.data();
    TALLY_CUDA(portfolios::build_table(table_, nullptr));
    TALLY_CUDA(cudaStreamSynchronize(nullptr));
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    const portfolios::Batch batch{words_of(input.names),   input.weights.data(), input.positions(),
                                  words_of(input.offsets), input.portfolios(),   input.first_position};
    auto* const totals = reinterpret_cast<portfolios::Total*>(output.totals_for(input).data());
    TALLY_CUDA(portfolios::portfolio_value(table_, batch, totals, stream));
  }

 private:
  Buffer<u64> names_;
  Buffer<Quote> quotes_;
  portfolios::Table<Words> table_;
  Buffer<u32> slots_;
};

TALLY_VARIANT(AnyWidth<OneFile>,
              .summary = "The file to paste: linear probing, and a warp's sums by shuffles",
              .sums = Summing::float64);

}  // namespace
}  // namespace tally::portfolio_value
