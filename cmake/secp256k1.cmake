# Finds libsecp256k1, and defines k1batch_add_secp256k1_user.
#
# A node has a libsecp256k1 of its own, of any age, and calls that reached it would mix two
# versions. So the library carries a private copy, unless it is linked statically into a project
# whose `secp256k1` target is meant to be the only one.
if(TARGET secp256k1)
  set(K1BATCH_SECP256K1 secp256k1)
  get_target_property(parents_type secp256k1 TYPE)
else()
  set(K1BATCH_SECP256K1 PkgConfig::k1batch_secp256k1)
endif()

if(TARGET secp256k1 AND (K1BATCH_STATIC OR parents_type STREQUAL STATIC_LIBRARY))
  # In the shared library, its version script keeps the parent's archive private.
  set(K1BATCH_OWN_SECP256K1 OFF)
else()
  set(K1BATCH_OWN_SECP256K1 ON)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(k1batch_secp256k1 REQUIRED IMPORTED_TARGET GLOBAL libsecp256k1>=0.2.0)
  find_library(K1BATCH_SECP256K1_ARCHIVE libsecp256k1.a HINTS ${k1batch_secp256k1_LIBDIR})
  if(NOT K1BATCH_SECP256K1_ARCHIVE)
    message(FATAL_ERROR "k1batch needs libsecp256k1.a, to carry a private copy. Install the static "
                        "library, or name it in K1BATCH_SECP256K1_ARCHIVE.")
  endif()
endif()

# Compiles the sources that call libsecp256k1, and sets `objects` to what must be linked for them.
function(k1batch_add_secp256k1_user name objects)
  add_library(${name} OBJECT ${ARGN})
  if(NOT K1BATCH_OWN_SECP256K1)
    target_link_libraries(${name} PRIVATE secp256k1)
    set(${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
    return()
  endif()
  target_link_libraries(${name} PRIVATE PkgConfig::k1batch_secp256k1)
  target_compile_options(${name} PRIVATE -fno-lto)
  # One object of the callers and the archive, in which all of the archive's symbols are local.
  # A distribution's archive is built for programs, and cannot reach `stderr` from a shared library.
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${sealed} COMMAND_EXPAND_LISTS VERBATIM
    DEPENDS ${name} $<TARGET_OBJECTS:${name}> ${K1BATCH_SECP256K1_ARCHIVE}
    COMMAND ${CMAKE_LINKER} -r -o ${sealed} $<TARGET_OBJECTS:${name}> ${K1BATCH_SECP256K1_ARCHIVE}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=secp256k1_*
            --redefine-sym stderr=k1batch_secp256k1_stderr ${sealed})
  set(${objects} ${sealed} PARENT_SCOPE)
endfunction()
