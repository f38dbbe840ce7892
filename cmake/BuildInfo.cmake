# Records what a program is built from. Compilers and libraries are known when configuring; the commit and
# the sources' hashes are read at every build, by WriteBuildInfo.cmake. An installation uses this file too.

# Appends {"key", "words"} to a C++ initialiser list. Paths are left out, since results get shared.
function(tally_append_pair list key words)
  separate_arguments(words UNIX_COMMAND "${words}")
  list(FILTER words EXCLUDE REGEX "[/\"\\\\]|^-isystem$")
  list(JOIN words " " words)
  set(${list} "${${list}}{\"${key}\", \"${words}\"}, " PARENT_SCOPE)
endfunction()

# Appends this project's compilers and flags, under keys that start with `prefix`.
function(tally_append_compilers list prefix)
  set(pairs "")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  tally_append_pair(pairs ${prefix}cxx "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  tally_append_pair(pairs ${prefix}cxx_flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${tally_cxx_flags}")
  if(CMAKE_CUDA_COMPILER_LOADED)
    list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
    tally_append_pair(pairs ${prefix}cuda "${CMAKE_CUDA_COMPILER_ID} ${CMAKE_CUDA_COMPILER_VERSION}")
    tally_append_pair(pairs ${prefix}cuda_flags "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}} ${tally_cuda_flags}")
    tally_append_pair(pairs ${prefix}cuda_architectures "${architectures}")
  endif()
  set(${list} "${${list}}${pairs}" PARENT_SCOPE)
endfunction()

# Gives `target` its definition of build_info(). The other arguments are WriteBuildInfo.cmake's, as NAME=VALUE.
function(tally_add_build_info target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/generated/${target}_build_info.cpp)
  list(TRANSFORM ARGN PREPEND -D)
  add_custom_target(
    ${target}_build_info
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${source} ${ARGN} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteBuildInfo.cmake
    BYPRODUCTS ${source}
    COMMENT "Reading the commit and the sources' hashes"
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} ${target}_build_info)
endfunction()
