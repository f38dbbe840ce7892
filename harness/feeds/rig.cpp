#include "harness/feeds/rig.hpp"

#include "harness/machine/block.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/stopwatch.hpp"

namespace tally {

Rig::Rig(const Problem& problem, const Entrant& entrant, const AnySetup& setup, u64 capacity)
    : problem_(problem),
      entrant_(entrant),
      setup_(setup),
      capacity_(capacity),
      stream_(entrant.uses_gpu() ? device::stream() : nullptr),
      scratch_(entrant.uses_gpu() ? Space::device : Space::host, entrant.threads, entrant.tuning),
      outputs_(entrant.space()) {
  const Stopwatch watch;
  construct();
  setup_ns_ = watch.ns();
  output_ = problem.make_output(setup, capacity, outputs_);
  if (on_device()) {
    Resources pinned(Space::pinned);
    mirror_ = problem.make_output(setup, capacity, pinned);
  }
}

void Rig::construct() {
  instance_.reset();  // first, so that the two need not fit together
  instance_ = entrant_.variant->construct(setup_, capacity_, scratch_);
  if (entrant_.uses_gpu()) device::wait_for_device();
}

void Rig::poison_output() {
  for (const Memory* buffer : problem_.buffers(output_)) fill(buffer->space(), buffer->room(), poison_byte);
}

void Rig::download() {
  if (!on_device()) return;
  const std::vector<Memory*> from = problem_.buffers(output_);
  const std::vector<Memory*> to = problem_.buffers(mirror_);
  for (std::size_t i = 0; i < from.size(); ++i) {
    to[i]->use_bytes(from[i]->bytes().size());
    device::copy(to[i]->bytes().data(), from[i]->bytes());
  }
}

void Rig::run(const AnyInput& input) {
  poison_output();
  call(input);
  download();
  if (entrant_.uses_gpu()) device::wait_for_device();
}

void Rig::check_guards() const {
  if (!outputs_.guards_intact()) throw Wrong("wrote outside its output");
  if (!scratch_.guards_intact()) throw Wrong("wrote outside a scratch buffer");
}

}  // namespace tally
