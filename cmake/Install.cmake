# What `cmake --install` and CPack put where. The components are library, program, data, harness and mpi.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Not GNUInstallDirs' choices, because the program finds its files in ../share/tallybench.
set(share share/tallybench)
set(harness_headers ${CMAKE_INSTALL_INCLUDEDIR}/tallybench-harness)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Tallybench)
set(documents share/doc/tallybench)

add_custom_target(installable)

set(with_cuda FALSE)
if(CMAKE_CUDA_COMPILER_LOADED)
  set(with_cuda TRUE)
  string(REGEX MATCH "^[0-9]+" cuda_major ${CMAKE_CUDA_COMPILER_VERSION})
endif()
configure_package_config_file(cmake/TallybenchConfig.cmake.in generated/TallybenchConfig.cmake
                              INSTALL_DESTINATION ${package} PATH_VARS share harness_headers)
write_basic_package_version_file(generated/TallybenchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/TallybenchConfig.cmake
              ${PROJECT_BINARY_DIR}/generated/TallybenchConfigVersion.cmake DESTINATION ${package} COMPONENT library)
install(FILES LICENSE DESTINATION ${documents} COMPONENT library)
add_dependencies(installable tallybench)
install(EXPORT TallybenchLibrary NAMESPACE Tallybench:: DESTINATION ${package} COMPONENT library)

if(NOT TALLY_PROGRAM)
  return()
endif()

add_dependencies(installable programs)
install(TARGETS tally DESTINATION bin COMPONENT program)
install(DIRECTORY scripts/slurm DESTINATION ${share} COMPONENT program OPTIONAL USE_SOURCE_PERMISSIONS PATTERN tests EXCLUDE)
if(TARGET tally-mpi)
  install(TARGETS tally-mpi DESTINATION bin COMPONENT mpi)
endif()
foreach(folder IN LISTS problem_folders)
  cmake_path(GET folder FILENAME problem)
  install(DIRECTORY ${folder}/matrices/ DESTINATION ${share}/matrices/${problem} COMPONENT program OPTIONAL)
  install(DIRECTORY ${folder}/python DESTINATION ${share}/python/variants/${problem} COMPONENT program OPTIONAL
          PATTERN __pycache__ EXCLUDE)
endforeach()
install(DIRECTORY harness/python/tally_variant DESTINATION ${share}/python COMPONENT program PATTERN __pycache__ EXCLUDE)

# The real data, as far as it has been fetched when installing, and never without its credits.
option(TALLY_INSTALL_DATA "Install the real data that has been fetched" ON)
find_program(TALLY_CREDITS_PYTHON python3)
if(TALLY_INSTALL_DATA AND TALLY_CREDITS_PYTHON)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS datasets/manifest.json)
  set(credits ${PROJECT_BINARY_DIR}/generated/data-credits.txt)
  execute_process(COMMAND ${TALLY_CREDITS_PYTHON} -B ${PROJECT_SOURCE_DIR}/datasets/fetch.py --credits
                  OUTPUT_FILE ${credits} RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    message(WARNING "${TALLY_CREDITS_PYTHON} cannot run datasets/fetch.py, so the real data will not be installed.")
  else()
    file(READ datasets/manifest.json manifest)
    string(JSON items LENGTH "${manifest}" items)
    math(EXPR last "${items} - 1")
    foreach(index RANGE ${last})
      string(JSON name GET "${manifest}" items ${index} output)
      install(FILES datasets/cache/${name} DESTINATION ${share}/data COMPONENT data OPTIONAL)
    endforeach()
    # The GPL asks that its text go with the data.
    install(FILES ${credits} /usr/share/common-licenses/GPL-2 /usr/share/common-licenses/GPL-3
            DESTINATION ${documents} COMPONENT data OPTIONAL)
  endif()
endif()

# What tallybench_add_program() builds on. The sources are there to be read, and for source_hash.
install(TARGETS tally_settings tally_harness tally_variants tally_cli tally_main EXPORT TallybenchHarness
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/tallybench COMPONENT harness INCLUDES DESTINATION ${harness_headers})
install(EXPORT TallybenchHarness NAMESPACE Tallybench:: DESTINATION ${package} COMPONENT harness)
install(FILES cmake/BuildInfo.cmake cmake/OwnProgram.cmake cmake/Problems.cmake cmake/RunPath.cmake
              cmake/WriteBuildInfo.cmake scripts/source-hash.sh ${tally_build_record}
        DESTINATION ${package} COMPONENT harness)
set(not_shipped PATTERN tests EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN cache EXCLUDE PATTERN matrices EXCLUDE)
install(DIRECTORY datasets variants DESTINATION ${harness_headers} COMPONENT harness
        FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN templates EXCLUDE ${not_shipped})
install(DIRECTORY harness/api DESTINATION ${harness_headers}/harness COMPONENT harness
        FILES_MATCHING PATTERN *.hpp PATTERN *.cuh)
install(FILES harness/record/build_info.hpp DESTINATION ${harness_headers}/harness/record COMPONENT harness)
install(DIRECTORY variants DESTINATION ${share} COMPONENT harness
        FILES_MATCHING PATTERN *.cpp PATTERN *.cu PATTERN *.py PATTERN README.md PATTERN python EXCLUDE ${not_shipped})
install(DIRECTORY harness/api DESTINATION ${share}/harness COMPONENT harness FILES_MATCHING PATTERN *.cpp)
install(DIRECTORY datasets DESTINATION ${share} COMPONENT harness FILES_MATCHING PATTERN *.cpp ${not_shipped})
install(DIRECTORY examples/line_count DESTINATION ${share}/examples COMPONENT harness)
install(PROGRAMS scripts/new-variant.sh DESTINATION bin RENAME tally-new-variant COMPONENT harness)

include(Packages)
