# From the folders of problems to what a program needs of them. An installation uses this file too.

# Sets `result` to the sources in the folders that follow `target`.
function(tally_problem_sources result target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_patterns)
  list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE cuda_patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${cpp_patterns})
  file(GLOB cuda_sources CONFIGURE_DEPENDS ${cuda_patterns})
  if(CMAKE_CUDA_COMPILER_LOADED)
    list(APPEND sources ${cuda_sources})
  else()
    # Register the names alone, so that a run can say which variants it skipped and why.
    set(text "#include \"harness/api/variant.hpp\"\n[[maybe_unused]] static const bool added = true")
    foreach(source IN LISTS cuda_sources)
      string(REGEX MATCH "([^/]+)/([^/]+)\\.cu$" _ ${source})
      string(APPEND text " &&\n    tally::add_variant({{.summary = \"Not built: it needs CUDA\"}, "
             "\"${CMAKE_MATCH_1}\", tally::Backend::cuda}, \"${CMAKE_MATCH_2}\")")
    endforeach()
    set(unbuilt ${CMAKE_CURRENT_BINARY_DIR}/generated/${target}_unbuilt.cpp)
    file(CONFIGURE OUTPUT ${unbuilt} CONTENT "${text};\n")
    list(APPEND sources ${unbuilt})
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Links the real data, and the matrices of the folders that follow, into `share`, where a program looks for them.
function(tally_link_share share data)
  file(MAKE_DIRECTORY ${share}/matrices)
  file(CREATE_LINK ${data} ${share}/data SYMBOLIC)
  list(TRANSFORM ARGN APPEND /matrices OUTPUT_VARIABLE patterns)
  file(GLOB matrices CONFIGURE_DEPENDS ${patterns})
  foreach(folder IN LISTS matrices)
    string(REGEX MATCH "([^/]+)/matrices$" _ ${folder})
    file(CREATE_LINK ${folder} ${share}/matrices/${CMAKE_MATCH_1} SYMBOLIC)
  endforeach()
endfunction()
