// A constructed variant with its output, ready to be called.
#pragma once

#include <memory>

#include "harness/api/problem.hpp"

namespace tally {

// A variant with its settings.
struct Entrant {
  const Variant* variant = nullptr;
  Tuning tuning;
  int threads = 1;

  bool uses_gpu() const { return variant->backend == Backend::cuda; }
  // Of its input and output.
  Space space() const { return uses_gpu() && !variant->own_transfers ? Space::device : Space::host; }
};

class Rig {
 public:
  // Throws Unavailable if the variant refuses the shape, or lacks memory or a device.
  Rig(const Problem& problem, const Entrant& entrant, const AnySetup& setup, u64 capacity);

  // Replaces the variant's instance with a new one.
  void construct();

  // On a GPU these three only queue work.
  void poison_output();
  void call(const AnyInput& input) { (*instance_)(input, output_, stream_); }
  void download();

  // Calls the variant on an input in its space, and waits until host_output() holds the answer.
  void run(const AnyInput& input);

  const AnyOutput& host_output() const { return on_device() ? mirror_ : output_; }
  void check_guards() const;  // throws Wrong

  const Entrant& entrant() const { return entrant_; }
  bool on_device() const { return entrant_.space() == Space::device; }  // its input and output
  double setup_ns() const { return setup_ns_; }
  u64 scratch_bytes() const { return scratch_.peak_bytes(); }
  u64 output_bytes() const { return outputs_.peak_bytes(); }

 private:
  const Problem& problem_;
  Entrant entrant_;
  AnySetup setup_;
  u64 capacity_;
  Stream stream_;
  Resources scratch_;
  Resources outputs_;
  std::unique_ptr<Instance> instance_;
  AnyOutput output_;
  AnyOutput mirror_;  // pinned, so that the download follows the call with no gap
  double setup_ns_ = 0;
};

}  // namespace tally
