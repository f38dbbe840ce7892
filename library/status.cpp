// Statuses and messages.

#include "library/status.hpp"

#include <array>
#include <new>

#include "harness/api/errors.hpp"

namespace tally {
namespace {

// A plain array, so that setting it cannot fail, and it is still there when static objects are destroyed.
thread_local std::array<char, 512> last_error;

void set_last_error(std::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
}

tallybench_status failed(tallybench_status status, std::string_view message) {
  set_last_error(message);
  return status;
}

// A library prints nothing.
[[maybe_unused]] const bool redirected = (redirect_warnings(set_last_error), true);

}  // namespace

tallybench_status library::status_of_exception() noexcept {
  try {
    throw;
  } catch (const Failure& error) {
    return failed(error.status, error.what());
  } catch (const InputError& error) {
    return failed(TALLYBENCH_INVALID_ARGUMENT, error.what());
  } catch (const OutOfMemory& error) {
    return failed(TALLYBENCH_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return failed(TALLYBENCH_OUT_OF_MEMORY, "too little host memory");
  } catch (const Unavailable& error) {
    return failed(TALLYBENCH_UNSUPPORTED, error.what());
  } catch (const DeviceError& error) {
    return failed(TALLYBENCH_DEVICE_ERROR, error.what());
  } catch (const std::exception& error) {
    return failed(TALLYBENCH_INTERNAL_ERROR, error.what());
  } catch (...) {
    return failed(TALLYBENCH_INTERNAL_ERROR, "an exception of an unknown type");
  }
}

}  // namespace tally

const char* tallybench_last_error() { return tally::last_error.data(); }
