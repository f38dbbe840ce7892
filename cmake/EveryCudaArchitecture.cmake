# Spells out `all` or `all-major` as nvcc does, but from sm_70 on: under CUDA 12 they start at sm_50.

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9]+" every "${known}")
list(FILTER every EXCLUDE REGEX "${tally_too_old}")
list(SORT every COMPARE NATURAL)
set(major ${every})
list(FILTER major INCLUDE REGEX "0$")
list(GET major -1 newest)
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "all-major")
  list(GET every 0 oldest)
  set(every ${oldest} ${major})
  list(REMOVE_DUPLICATES every)
endif()
# The newest major one keeps its PTX, for later GPUs.
list(TRANSFORM every APPEND -real)
list(TRANSFORM every REPLACE "^${newest}-real$" ${newest} OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
