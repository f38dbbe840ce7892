# Finds the problems, which are the folders of `root`, and builds their files into one library.
# It also links their matrices and the real data into `share`, where the program looks for them.

function(tally_add_problems library root)
  set(share ${PROJECT_BINARY_DIR}/share)
  file(MAKE_DIRECTORY ${share}/matrices)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/datasets/cache ${share}/data SYMBOLIC)
  file(GLOB matrices CONFIGURE_DEPENDS ${root}/*/matrices)
  foreach(folder IN LISTS matrices)
    string(REGEX MATCH "([^/]+)/matrices$" _ ${folder})
    file(CREATE_LINK ${folder} ${share}/matrices/${CMAKE_MATCH_1} SYMBOLIC)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS ${root}/*/*.cpp)
  file(GLOB cuda_sources CONFIGURE_DEPENDS ${root}/*/*.cu)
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
    set(unbuilt ${PROJECT_BINARY_DIR}/generated/${library}_unbuilt.cpp)
    file(CONFIGURE OUTPUT ${unbuilt} CONTENT "${text};\n")
    list(APPEND sources ${unbuilt})
  endif()

  add_library(${library} STATIC ${sources})
  target_link_libraries(${library} PUBLIC tally_harness)
endfunction()
