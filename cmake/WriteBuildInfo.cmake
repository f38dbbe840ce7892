# A script: writes the definition of build_info() to OUTPUT, if it has changed.

set(dirty false)
if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git rev-parse --verify --quiet HEAD WORKING_DIRECTORY ${ROOT} OUTPUT_VARIABLE commit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain -- . ":!results" WORKING_DIRECTORY ${ROOT}
                  OUTPUT_VARIABLE changes ERROR_QUIET)
  if(changes)
    set(dirty true)
  endif()
endif()

# The results schema defines this hash, and the analysis package computes it again.
file(GLOB problems RELATIVE ${ROOT}/variants ${ROOT}/variants/*)
foreach(problem IN LISTS problems)
  set(folder ${ROOT}/variants/${problem})
  file(GLOB own ${folder}/*.cpp ${folder}/*.hpp ${folder}/*.cu ${folder}/*.cuh)
  list(SORT own)
  file(GLOB kernel_pieces ${ROOT}/harness/api/cuda/*.cuh)
  set(lines "")
  foreach(path IN LISTS own kernel_pieces)
    cmake_path(GET path FILENAME name)
    file(SHA256 ${path} hash)
    string(APPEND lines "${hash}  ${name}\n")
  endforeach()
  string(SHA256 hash "${lines}")
  string(APPEND hashes "{\"${problem}\", \"${hash}\"}, ")
endforeach()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "harness/record/build_info.hpp"

const tally::BuildInfo& tally::build_info() {
  static const BuildInfo info{"@VERSION@", "@commit@", @dirty@, {@COMPILERS@}, {@LIBRARIES@}, {@hashes@}};
  return info;
}
]])
