# With some flags, a compiler links start-up code that changes the floating-point modes of whichever
# program loads the result. This keeps that code out of a shared library or a module.
function(k1batch_leave_floating_point_alone target)
  # These come last on the line, so they undo -Ofast and its parts wherever those were given.
  target_link_libraries(${target} PRIVATE -O3 -fno-fast-math -fno-unsafe-math-optimizations)

  # These have no opposite, so they are taken off.
  set(modes "-mpc(32|64|80)|-mdaz-ftz")
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  list(FILTER options EXCLUDE REGEX "^(${modes})$")
  set_property(TARGET ${target} PROPERTY LINK_OPTIONS "${options}")
  foreach(flags CMAKE_CXX_FLAGS CMAKE_SHARED_LINKER_FLAGS CMAKE_MODULE_LINKER_FLAGS)
    string(REGEX REPLACE "${modes}" "" without "${${flags}}")
    set(${flags} "${without}" PARENT_SCOPE)
  endforeach()
endfunction()
