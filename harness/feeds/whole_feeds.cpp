// The feeds that give a variant its whole input in one call.

#include "harness/feeds/feed.hpp"

#include "harness/machine/caches.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/graph.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/team.hpp"

namespace tally {
namespace {

// Times everything that CUDA events cannot: CPU variants, and GPU variants that use the host or whose
// transfers count. With `copies`, the clock also covers one plain copy of the input from pageable host
// memory, and the output's copy back.
class WallClockFeed final : public Feed {
 public:
  WallClockFeed(PreparedInput& prepared, const VariantConfig& config, u64 items, bool copies)
      : prepared_(prepared),
        instance_(prepared.problem(), config, prepared.data().setup, items),
        staging_(copies ? &prepared.staged(Space::device) : nullptr),
        host_(stays_on_device() ? AnyInput() : prepared.prefix(Space::host, items)),
        input_(prepared.prefix(config.space(), items)),
        uses_gpu_(config.uses_gpu()) {}

  void prepare() override {
    instance_.poison_output();
    // Before the edits, since dropping the last call's arguments can run a Python variant's finalizers.
    if (!instance_.config().variant->command) instance_.stage(input_);
    if (instance_.on_device()) prepared_.publish(Space::device);
    if (uses_gpu_) evict_device_cache();
    if (!stays_on_device()) {
      evict_columns(prepared_.problem(), host_);
      prepared_.publish(Space::host);  // so late that a thread of the variant has no time to read it
    }
    if (!instance_.on_device()) instance_.stage(input_);  // again, for a variant that takes a copy
    if (uses_gpu_) device::wait_for_device();
    if (!instance_.on_device()) wake_team(instance_.config().threads);
  }

  double run() override {
    const Stopwatch watch;
    if (staging_ != nullptr) staging_->copy_in(host_);
    instance_.call(input_);
    if (staging_ != nullptr) instance_.download();
    if (uses_gpu_) device::wait_for_device();
    const double ns = watch.ns();
    if (stays_on_device()) {
      instance_.download();
      device::wait_for_stream();
    }
    return ns;
  }

  const VariantInstance& instance() const override { return instance_; }

 private:
  bool stays_on_device() const { return instance_.on_device() && staging_ == nullptr; }

  PreparedInput& prepared_;
  VariantInstance instance_;
  const Staging* staging_;
  AnyInput host_;
  AnyInput input_;
  bool uses_gpu_;
};

// Times a GPU variant whose input and output stay in device memory, with CUDA events.
// The cost of a plain launch varies by a tenth between processes, while that of a CUDA graph hardly varies.
// So every call but the first is captured as a graph, where that is possible.
class EventFeed final : public Feed {
 public:
  EventFeed(PreparedInput& prepared, const VariantConfig& config, u64 items)
      : prepared_(prepared),
        instance_(prepared.problem(), config, prepared.data().setup, items),
        input_(prepared.prefix(Space::device, items)) {}

  void prepare() override {
    if (std::exchange(warm_, true) && recordable_) record();
    instance_.stage(input_);
    prepared_.publish(Space::device);  // only now, since those two run the variant's host code untimed
    instance_.poison_output();
    evict_device_cache_and_pause();
  }

  double run() override {
    device::start_clock();
    if (graph_) {
      graph_->launch();
    } else {
      instance_.call(input_);
    }
    device::stop_clock();
    // The output is copied right at the stop, so work left on another stream cannot contribute to it.
    instance_.download();
    device::wait_for_stream();
    // The time of such work is added too.
    const double elsewhere = device::ns_until_idle() + (graph_ ? graph_->unrecorded_ns() : 0);
    return device::elapsed_ns() + elsewhere;
  }

  const VariantInstance& instance() const override { return instance_; }
  bool launches_graph() const override { return graph_ != nullptr; }

 private:
  // Captures again for every sample, since a variant need not queue the same work twice.
  void record() {
    graph_ = device::record_graph([&] { instance_.call(input_); });
    if (graph_) return;
    recordable_ = false;
    instance_.construct();  // the old one assumes that the discarded work has run
    instance_.run(input_);
  }

  PreparedInput& prepared_;
  VariantInstance instance_;
  AnyInput input_;
  bool warm_ = false;
  bool recordable_ = true;
  std::unique_ptr<device::Graph> graph_;
};

bool events_suit(const VariantConfig& config) {
  return config.space() == Space::device && !config.variant->uses_host;
}

}  // namespace

bool timed_by_events(const FeedKind& feed, const VariantConfig& config) {
  return feed.make == resident_feed && events_suit(config);
}

std::unique_ptr<Feed> resident_feed(PreparedInput& prepared, const VariantConfig& config, u64 items) {
  if (events_suit(config)) return std::make_unique<EventFeed>(prepared, config, items);
  return std::make_unique<WallClockFeed>(prepared, config, items, false);
}

std::unique_ptr<Feed> copy_feed(PreparedInput& prepared, const VariantConfig& config, u64 items) {
  return std::make_unique<WallClockFeed>(prepared, config, items, true);
}

}  // namespace tally
