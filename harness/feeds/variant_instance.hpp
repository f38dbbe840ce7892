// A constructed variant together with its output buffers, ready to be called.
#pragma once

#include <algorithm>
#include <memory>

#include "harness/api/problem.hpp"

namespace tally {

// A variant with its tuning and its number of threads.
struct VariantConfig {
  const Variant* variant = nullptr;
  Tuning tuning;
  int threads = 1;

  bool uses_gpu() const { return variant->backend == Backend::cuda; }
  // Where its input and output live.
  Space space() const { return uses_gpu() && !variant->own_transfers ? Space::device : Space::host; }

  // One thread per MiB at most, since less than that is done before a new thread has started.
  VariantConfig with_threads_for(u64 bytes) const {
    return {variant, tuning, static_cast<int>(std::clamp<u64>(bytes >> 20, 1, threads))};
  }
};

class VariantInstance {
 public:
  // Throws Unavailable if the variant refuses the shape, or lacks memory or a device.
  VariantInstance(const Problem& problem, const VariantConfig& config, const AnySetup& setup, u64 capacity);

  // Destroys the variant and constructs it again.
  void construct();

  // Untimed, and optional: what a call on this input can do before it starts.
  void stage(const AnyInput& input) { variant_->stage(input, output_); }

  // On a GPU these three only queue work.
  void poison_output();
  void call(const AnyInput& input) { (*variant_)(input, output_, stream_); }
  void download();

  // Calls the variant on an input that is already in its space, and waits until host_output() holds the
  // answer.
  void run(const AnyInput& input);

  // For a variant that accumulates the windows of a stream. The last waits, like run(). A search must answer
  // after every window, so that it can stop early.
  bool accumulates() const { return variant_->accumulates() && problem_.reads_every_byte(); }
  void begin_windows() { variant_->begin_windows(stream_); }
  void add_window(const AnyInput& input) { variant_->add_window(input, stream_); }
  void finish_windows();

  const AnyOutput& host_output() const { return on_device() ? host_copy_ : output_; }
  void check_guards() const;  // throws Wrong

  const VariantConfig& config() const { return config_; }
  bool on_device() const { return config_.space() == Space::device; }
  double setup_ns() const { return setup_ns_; }
  u64 scratch_bytes() const { return scratch_.peak_bytes(); }
  LibraryUse library_use() const { return variant_->library_use(); }
  u64 output_bytes() const { return outputs_.peak_bytes(); }

 private:
  const Problem& problem_;
  VariantConfig config_;
  AnySetup setup_;
  u64 capacity_;
  Stream stream_;
  Resources scratch_;
  Resources outputs_;
  std::unique_ptr<Instance> variant_;
  AnyOutput output_;
  // In pinned memory, so that the download can be queued right behind the call.
  AnyOutput host_copy_;
  double setup_ns_ = 0;
};

}  // namespace tally
