// Shared with the library, so it includes nothing of the harness.
#pragma once

#include <string>

namespace tally::device {

// Advice for a GPU that the build has no code for. `architecture` is 90 for sm_90.
inline std::string remedy_for(int architecture) {
  const std::string number = std::to_string(architecture);
  return architecture < 70 ? "it is sm_" + number + ", and the kernels need sm_70 or later"
                           : "build with -DCMAKE_CUDA_ARCHITECTURES=" + number;
}

}  // namespace tally::device
