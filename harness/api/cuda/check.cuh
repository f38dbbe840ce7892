#pragma once

#include <cuda_runtime.h>

#include <string>

#include "harness/api/errors.hpp"

namespace tally {

inline void check_cuda(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  throw DeviceError(std::string(what) + " failed: " + cudaGetErrorString(status) + " (" +
                    cudaGetErrorName(status) + ")");
}

// For destructors, which must not throw. A sticky error also fails the next checked call.
inline void warn_cuda(cudaError_t status, const char* what) {
  if (status != cudaSuccess) warn(std::string(what) + " failed: " + cudaGetErrorString(status));
}

}  // namespace tally

// Throws DeviceError, naming the call, unless it returns cudaSuccess.
#define TALLY_CUDA(...) ::tally::check_cuda((__VA_ARGS__), #__VA_ARGS__)
