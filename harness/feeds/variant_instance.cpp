#include "harness/feeds/variant_instance.hpp"

#include "harness/machine/block.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/stopwatch.hpp"

namespace tally {

VariantInstance::VariantInstance(const Problem& problem, const VariantConfig& config, const AnySetup& setup,
                                 u64 capacity)
    : problem_(problem),
      config_(config),
      setup_(setup),
      capacity_(capacity),
      stream_(config.uses_gpu() ? device::stream() : nullptr),
      scratch_(config.uses_gpu() ? Space::device : Space::host, config.threads, config.tuning),
      outputs_(config.space()) {
  const Stopwatch watch;
  construct();
  setup_ns_ = watch.ns();
  output_ = problem.make_output(setup, capacity, outputs_);
  if (on_device()) {
    Resources pinned(Space::pinned);
    host_copy_ = problem.make_output(setup, capacity, pinned);
  }
}

void VariantInstance::construct() {
  if (!config_.variant->missing.empty()) throw Unavailable(config_.variant->missing);
  variant_.reset();  // first, so that both need not fit in memory at once
  variant_ = config_.variant->construct(setup_, capacity_, scratch_);
  if (config_.uses_gpu()) device::wait_for_device();
}

void VariantInstance::poison_output() {
  for (const Memory* buffer : problem_.buffers(output_)) fill(buffer->space(), buffer->room(), poison_byte);
}

void VariantInstance::download() {
  if (!on_device()) return;
  const std::vector<Memory*> from = problem_.buffers(output_);
  const std::vector<Memory*> to = problem_.buffers(host_copy_);
  for (std::size_t i = 0; i < from.size(); ++i) {
    to[i]->use_bytes(from[i]->bytes().size());
    device::copy(to[i]->bytes().data(), from[i]->bytes());
  }
}

void VariantInstance::run(const AnyInput& input) {
  poison_output();
  call(input);
  download();
  if (config_.uses_gpu()) device::wait_for_device();
}

void VariantInstance::finish_windows() {
  variant_->finish_windows(output_, stream_);
  download();
  if (config_.uses_gpu()) device::wait_for_device();
}

void VariantInstance::check_guards() const {
  if (!outputs_.guards_intact()) throw Wrong("wrote outside its output");
  if (!scratch_.guards_intact()) throw Wrong("wrote outside a scratch buffer");
}

}  // namespace tally
