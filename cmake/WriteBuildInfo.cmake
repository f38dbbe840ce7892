# A script: writes the definition of build_info() to OUTPUT, if it has changed.
#
# For a checkout: ROOT, VERSION, COMPILERS and LIBRARIES. It keeps them and the commit in the file RECORD.
# For a program on top of an installation: that RECORD, the installed HEADERS and SHARE, the folder of its
# OWN variants, and OWN_COMPILERS.
cmake_minimum_required(VERSION 3.25)

if(ROOT)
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
  file(CONFIGURE OUTPUT ${RECORD} @ONLY CONTENT [=[
set(VERSION "@VERSION@")
set(commit "@commit@")
set(COMPILERS [[@COMPILERS@]])
set(LIBRARIES [[@LIBRARIES@]])
]=])
  set(hasher ${ROOT}/scripts/source-hash.sh)
  set(roots ${ROOT}/variants)
else()
  include(${RECORD})
  set(dirty true) # the commit does not hold the program's own files
  set(hasher ${CMAKE_CURRENT_LIST_DIR}/source-hash.sh)
  set(roots ${HEADERS}/variants ${SHARE}/variants ${OWN})
endif()

foreach(root IN LISTS roots)
  file(GLOB found RELATIVE ${root} ${root}/*)
  list(APPEND problems ${found})
endforeach()
list(REMOVE_DUPLICATES problems)

foreach(problem IN LISTS problems)
  execute_process(COMMAND bash ${hasher} ${problem} ${roots} OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND hashes "{\"${problem}\", \"${hash}\"}, ")
endforeach()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "harness/record/build_info.hpp"

const tally::BuildInfo& tally::build_info() {
  static const BuildInfo info{"@VERSION@", "@commit@", @dirty@, {@COMPILERS@@OWN_COMPILERS@}, {@LIBRARIES@}, {@hashes@}};
  return info;
}
]])
