#include "harness/feeds/whole_feeds.hpp"

#include "harness/machine/caches.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/graph.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/team.hpp"

namespace tally {
namespace {

class WholeFeed : public Feed {
 public:
  const Rig& rig() const final { return rig_; }

 protected:
  WholeFeed(const Source& source, const Entrant& entrant, u64 items)
      : problem_(source.problem()), rig_(problem_, entrant, source.data().setup, items) {}

  const Problem& problem_;
  Rig rig_;
};

// The input is in host memory, and so is the output.
class HostResident : public WholeFeed {
 public:
  HostResident(Source& source, const Entrant& entrant, u64 items)
      : WholeFeed(source, entrant, items), input_(source.prefix(Space::host, items)) {}

  void prepare() override {
    rig_.poison_output();
    evict_columns(problem_, input_);
    wake_team(rig_.entrant().threads);
  }

  double run() override {
    const Stopwatch watch;
    rig_.call(input_);
    return watch.ns();
  }

 private:
  AnyInput input_;
};

// The same for a GPU variant, which makes its own transfers.
class Own final : public HostResident {
 public:
  using HostResident::HostResident;

  void prepare() override {
    evict_device_cache();
    device::wait_for_device();
    HostResident::prepare();
  }

  double run() override {
    const Stopwatch watch;
    HostResident::run();
    device::wait_for_device();
    return watch.ns();
  }
};

// The input is in device memory, and the clock stops with the output still there.
class DeviceResident : public WholeFeed {
 public:
  DeviceResident(Source& source, const Entrant& entrant, u64 items)
      : WholeFeed(source, entrant, items), input_(source.prefix(Space::device, items)) {}

 protected:
  AnyInput input_;
};

// For a variant that uses the host.
class ResidentByWall final : public DeviceResident {
 public:
  using DeviceResident::DeviceResident;

  void prepare() override {
    rig_.poison_output();
    evict_device_cache();
    device::wait_for_device();
  }

  double run() override {
    const Stopwatch watch;
    rig_.call(input_);
    device::wait_for_device();
    const double ns = watch.ns();
    rig_.download();
    device::wait_for_stream();
    return ns;
  }
};

// The cost of each plain launch changes by a tenth from process to process, and a graph's hardly does. So
// every call but the first is recorded as a graph, if it can be.
class ResidentByEvents final : public DeviceResident {
 public:
  using DeviceResident::DeviceResident;

  void prepare() override {
    if (std::exchange(warm_, true) && recordable_) record();
    rig_.poison_output();
    evict_device_cache_and_pause();
  }

  double run() override {
    device::start_clock();
    if (graph_) {
      graph_->launch();
    } else {
      rig_.call(input_);
    }
    device::stop_clock();
    // The answer is taken at the stop, so work left on another stream cannot count towards it.
    rig_.download();
    device::wait_for_stream();
    // Such work is charged for as well.
    const double elsewhere = device::ns_until_idle() + (graph_ ? graph_->unrecorded_ns() : 0);
    return device::elapsed_ns() + elsewhere;
  }

  const char* clock() const override { return "events"; }
  bool launches_graph() const override { return graph_ != nullptr; }

 private:
  // For every sample, since a variant need not queue the same work twice.
  void record() {
    graph_ = device::record_graph([&] { rig_.call(input_); });
    if (graph_) return;
    recordable_ = false;
    rig_.construct();  // the old instance has counted on work that was lost
    rig_.run(input_);
  }

  bool warm_ = false;
  bool recordable_ = true;
  std::unique_ptr<device::Graph> graph_;
};

// Pageable host memory, one plain copy, the call, and the output back on the host.
class Copy final : public WholeFeed {
 public:
  Copy(Source& source, const Entrant& entrant, u64 items)
      : WholeFeed(source, entrant, items),
        staging_(source.on_device()),
        host_(source.prefix(Space::host, items)),
        input_(source.prefix(Space::device, items)) {}

  void prepare() override {
    rig_.poison_output();
    evict_device_cache();
    evict_columns(problem_, host_);
    device::wait_for_device();
  }

  double run() override {
    const Stopwatch watch;
    staging_.copy_in(host_);
    rig_.call(input_);
    rig_.download();
    device::wait_for_device();
    return watch.ns();
  }

 private:
  const Staging& staging_;
  AnyInput host_;
  AnyInput input_;
};

}  // namespace

std::unique_ptr<Feed> resident_feed(Source& source, const Entrant& entrant, u64 items) {
  if (entrant.space() != Space::device) return std::make_unique<HostResident>(source, entrant, items);
  if (entrant.variant->uses_host) return std::make_unique<ResidentByWall>(source, entrant, items);
  return std::make_unique<ResidentByEvents>(source, entrant, items);
}

std::unique_ptr<Feed> copy_feed(Source& source, const Entrant& entrant, u64 items) {
  return std::make_unique<Copy>(source, entrant, items);
}

std::unique_ptr<Feed> own_feed(Source& source, const Entrant& entrant, u64 items) {
  return std::make_unique<Own>(source, entrant, items);
}

}  // namespace tally
