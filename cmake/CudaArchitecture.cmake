# One architecture, with its PTX, unless the user names some: the first GPU's if nvcc knows it,
# else sm_90.

if(CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  return()
endif()

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE present ERROR_QUIET)
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
set(architecture 90)
if(present MATCHES "^([0-9]+)\\.([0-9])")
  set(found ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  if(known MATCHES "compute_${found}\n")
    set(architecture ${found})
  endif()
endif()
set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "The GPU architectures to build for")
