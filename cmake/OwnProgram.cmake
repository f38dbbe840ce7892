# For projects that use an installation:
#
#   tallybench_add_program(<name> [VARIANTS <folder>])
#
# builds a `tally` with the shipped variants and with the project's own, which are laid out as in a checkout:
# <folder>/<problem>/<variant>.cpp or .cu. The folder is `variants` unless it is named.

include(${CMAKE_CURRENT_LIST_DIR}/BuildInfo.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Problems.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RunPath.cmake)

function(tallybench_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" VARIANTS "")
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Usage: tallybench_add_program(<name> [VARIANTS <folder>])")
  endif()
  if(NOT given_VARIANTS)
    set(given_VARIANTS variants)
  endif()
  get_filename_component(root ${given_VARIANTS} ABSOLUTE)
  cmake_path(GET root PARENT_PATH include_root)

  file(GLOB own_folders CONFIGURE_DEPENDS ${root}/*)
  list(FILTER own_folders EXCLUDE REGEX "\\.[^/]*$") # files
  if(NOT own_folders)
    message(FATAL_ERROR "${root} has no problem's folder. tally-new-variant makes one.")
  endif()
  foreach(folder IN LISTS own_folders)
    cmake_path(GET folder FILENAME problem)
    # Its variants would be left out without a word, and a second copy of a problem would be ignored.
    if(NOT EXISTS ${Tallybench_SHARE_DIR}/variants/${problem} AND NOT EXISTS ${folder}/contract.hpp)
      message(FATAL_ERROR "${folder} is not named after a shipped problem, and has no contract.hpp.")
    elseif(EXISTS ${Tallybench_SHARE_DIR}/variants/${problem} AND EXISTS ${folder}/contract.hpp)
      message(FATAL_ERROR "${folder} has a contract.hpp, but ${problem} is a shipped problem. Choose another name.")
    endif()
  endforeach()

  if(NOT Tallybench_WITH_CUDA)
    set(CMAKE_CUDA_COMPILER_LOADED FALSE) # the harness could not run them
  endif()
  tally_problem_sources(sources ${name} ${own_folders})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${include_root})
  target_link_libraries(${name} PRIVATE Tallybench::tally_main "$<LINK_LIBRARY:WHOLE_ARCHIVE,Tallybench::tally_variants>")
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF CUDA_STANDARD 20
                                           CUDA_EXTENSIONS OFF CUDA_RUNTIME_LIBRARY Static)
  tally_set_run_path(${name})

  # The linker takes this definition of build_info(), and so never looks for the harness's.
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release) # whose flags the harness's settings then add
  endif()
  set(compilers "")
  tally_append_compilers(compilers own_)
  tally_add_build_info(${name} RECORD=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/BuildRecord.cmake
                       HEADERS=${Tallybench_HEADERS_DIR} SHARE=${Tallybench_SHARE_DIR} OWN=${root} "OWN_COMPILERS=${compilers}")

  # `share` must be beside the program, whatever the generator and the project's output folder.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
  set(share ${CMAKE_CURRENT_BINARY_DIR}/share)
  file(GLOB shipped RELATIVE ${Tallybench_SHARE_DIR}/matrices ${Tallybench_SHARE_DIR}/matrices/*)
  file(MAKE_DIRECTORY ${share}/matrices)
  foreach(problem IN LISTS shipped)
    file(CREATE_LINK ${Tallybench_SHARE_DIR}/matrices/${problem} ${share}/matrices/${problem} SYMBOLIC)
  endforeach()
  tally_link_python(${share}/python/own ${own_folders})
  foreach(part IN ITEMS tally_variant variants)
    file(CREATE_LINK ${Tallybench_SHARE_DIR}/python/${part} ${share}/python/${part} SYMBOLIC)
  endforeach()
  tally_link_share(${share} ${Tallybench_SHARE_DIR}/data ${own_folders})
endfunction()
