# Languages and flags, gathered in the interface target tally_settings.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_program(CCACHE ccache NO_CACHE)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

if(TALLY_CUDA)
  include(CheckLanguage)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE) # look again: it may have been installed since
    set(given_path "$ENV{PATH}")
    if(NOT DEFINED ENV{CUDACXX})
      set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
    endif()
    check_language(CUDA)
    set(ENV{PATH} "${given_path}")
  endif()
  if(NOT CMAKE_CUDA_COMPILER AND NOT TALLY_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "TALLY_CUDA is ON, but no working nvcc was found. Put it on PATH or set CUDACXX.")
  endif()
endif()

if(TALLY_CUDA AND CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
  if(nvcc_version MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
    if(NOT TALLY_CUDA STREQUAL "AUTO")
      message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_MATCH_1}, and 12 or later is needed.")
    endif()
    message(WARNING "${CMAKE_CUDA_COMPILER} is older than CUDA 12, so only the CPU variants are built.")
  else()
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    set(tally_too_old "^[1-6][0-9]($|-)") # the kernels need sm_70
    set(named_architectures "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
    if(PROJECT_IS_TOP_LEVEL AND NOT named_architectures)
      include(CudaArchitecture)
    endif()
    set(too_old ${CMAKE_CUDA_ARCHITECTURES})
    if(NOT too_old)
      set(too_old $ENV{CUDAARCHS})
    endif()
    list(FILTER too_old INCLUDE REGEX "${tally_too_old}")
    if(PROJECT_IS_TOP_LEVEL AND too_old)
      message(FATAL_ERROR "The kernels need sm_70 or later. Take ${too_old} out of CMAKE_CUDA_ARCHITECTURES.")
    endif()
    enable_language(CUDA)
    if(CMAKE_CUDA_ARCHITECTURES MATCHES "^all(-major)?$")
      include(EveryCudaArchitecture)
    endif()
    # Afterwards in a subproject, so that CMake still caches its own default for the parent. That default
    # can be too old.
    if(NOT PROJECT_IS_TOP_LEVEL)
      if(NOT named_architectures) # or the next configuration would take the cached default for a choice
        set(TALLY_UNNAMED_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CACHE INTERNAL "CMake's default")
      elseif(named_architectures STREQUAL "${TALLY_UNNAMED_ARCHITECTURES}")
        set(named_architectures "")
      endif()
      list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "${tally_too_old}")
      if(NOT named_architectures OR NOT CMAKE_CUDA_ARCHITECTURES)
        include(CudaArchitecture)
      endif()
    endif()
    if(NOT DEFINED CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake learnt it in 3.25.2
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_STANDARD_REQUIRED ON)
    set(CMAKE_CUDA_EXTENSIONS OFF)
  endif()
endif()

add_library(tally_settings INTERFACE)
target_include_directories(tally_settings INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# A parent project that names no kind of build would get champions without optimisation.
target_compile_options(tally_settings INTERFACE "$<$<CONFIG:>:-O3;-DNDEBUG>")
# Fusing a multiply and an add would change generated data from one machine to the next.
set(tally_cxx_flags -ffp-contract=off)
set(tally_cuda_flags -lineinfo -Xfatbin=-compress-all)
target_compile_options(
  tally_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${tally_cxx_flags};-Wall;-Wextra;-Wpedantic>"
                           "$<$<COMPILE_LANGUAGE:CUDA>:${tally_cuda_flags};-Xcompiler=-Wall,-Wextra>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 sees an impossible overlap in a literal plus a std::string.
  target_compile_options(tally_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(TALLY_WERROR)
  target_compile_options(
    tally_settings INTERFACE "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Werror>>"
                             "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>>")
endif()
