// A GPU variant that does all its work on the host, and grows its output on the device.

#include "harness/api/cuda/check.cuh"
#include "harness/tests/toy_words/contract.hpp"

namespace tally::toy_words {
namespace {

class RoundTrip {
 public:
  RoundTrip(const Contract::Setup& setup, u64 capacity, Resources& resources)
      : text_(resources.buffer<char>(capacity, Space::pinned)),
        counted_(Contract::make_output(setup, capacity, host_)) {}

  void operator()(Contract::Input input, Contract::Output& output, Stream stream) {
    TALLY_CUDA(
        cudaMemcpyAsync(text_.data(), input.text.data(), input.text.size(), cudaMemcpyDefault, stream));
    TALLY_CUDA(cudaStreamSynchronize(stream));
    count_words({text_.data(), input.text.size()}, counted_);
    const auto upload = [&](Memory& to, const Memory& from) {
      to.resize_bytes(from.bytes().size());
      TALLY_CUDA(cudaMemcpyAsync(to.bytes().data(), from.bytes().data(), from.bytes().size(),
                                 cudaMemcpyDefault, stream));
    };
    upload(output.entries, counted_.entries);
    upload(output.letters, counted_.letters);
    upload(output.used, counted_.used);
  }

 private:
  Resources host_;
  Buffer<char> text_;
  Contract::Output counted_;
};

TALLY_VARIANT(RoundTrip, .summary = "Counts on the host", .reproducible = true, .uses_host = true);

}  // namespace
}  // namespace tally::toy_words
