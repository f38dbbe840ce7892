#pragma once

#include <csignal>
#include <cstddef>

namespace tally {

// From now on, an access that raises `Signal` is retried once `Repair(address)` has returned true. Any other
// goes to the previous handler. Later calls change nothing.
template <int Signal, bool (*Repair)(const std::byte* address)>
void repair_faults() {
  static struct sigaction previous{};
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  action.sa_sigaction = [](int, siginfo_t* info, void*) {
    const bool sent = info->si_code <= 0;  // by kill(), so there is no access to retry
    if (!sent && Repair(static_cast<const std::byte*>(info->si_addr))) return;
    sigaction(Signal, &previous, nullptr);
    if (sent) raise(Signal);
  };
  [[maybe_unused]] static const int once = sigaction(Signal, &action, &previous);
}

}  // namespace tally
