# Lets a program run from its build folder, from a prefix, and from a bundle, which keeps its shared libraries
# in `lib` beside it.
function(tally_set_run_path program)
  # One path for all three: a path that installing had to rewrite would be padded with empty entries, which
  # mean the working folder.
  set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/lib" INSTALL_RPATH_USE_LINK_PATH ON
                                              BUILD_WITH_INSTALL_RPATH ON)
  # An RPATH, unlike a RUNPATH, also serves the libraries that libraries load, as Abseil's do.
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endfunction()
