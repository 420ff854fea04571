# Looks for libsecp256k1. If it is found, sets K1BATCH_HAS_LIBSECP256K1 and defines
# k1batch_add_secp256k1_user.
#
# A node has a libsecp256k1 of its own, of any age, and calls that reached it would mix two
# versions. So the library carries a private copy, unless it is linked statically into a project
# whose `secp256k1` target is meant to be the only one.
set(K1BATCH_SECP256K1_SOURCE "$ENV{K1BATCH_SECP256K1_SOURCE}" CACHE PATH
    "A folder with the source of libsecp256k1")

# Two commands that make one object of some others and an archive, with the archive's symbols local.
# Link-time optimization would go back to the archive's own names. A distribution's archive is built
# for programs, and cannot reach `stderr` from a shared library.
function(k1batch_sealing merge localize sealed)
  set(${merge} ${CMAKE_LINKER} -r -o ${sealed} ${ARGN} PARENT_SCOPE)
  set(${localize} ${CMAKE_OBJCOPY} --wildcard --localize-symbol=secp256k1_*
      --remove-section=.gnu.lto_* --remove-section=.gnu.debuglto_* --remove-section=.llvm.lto
      --redefine-sym stderr=k1batch_secp256k1_stderr ${sealed} PARENT_SCOPE)
endfunction()

# Seals the archive alone and links it, to say now what a later failure would not.
function(k1batch_check_archive archive)
  macro(refuse cause)
    message(FATAL_ERROR "k1batch: ${archive} ${cause}. Or name a folder with the source of "
                        "libsecp256k1 in K1BATCH_SECP256K1_SOURCE.")
  endmacro()
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/secp256k1_probe.o)
  file(REMOVE ${probe})
  k1batch_sealing(merge localize ${probe} --whole-archive ${archive})
  execute_process(COMMAND ${merge} OUTPUT_QUIET ERROR_QUIET)
  execute_process(COMMAND ${localize} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_NM} --defined-only ${probe} OUTPUT_VARIABLE names ERROR_QUIET)
  if(failed OR NOT names MATCHES "secp256k1_ecdsa_verify\n")
    refuse("has no machine code for this target. Build it without -flto, or add -ffat-lto-objects")
  endif()
  set(modules recovery extrakeys schnorrsig)
  set(functions ecdsa_recover xonly_pubkey_parse schnorrsig_verify)
  foreach(module function IN ZIP_LISTS modules functions)
    if(NOT names MATCHES "secp256k1_${function}\n")
      string(TOUPPER ${module} option)
      refuse("lacks the ${module} module. Build it with -DSECP256K1_ENABLE_MODULE_${option}=ON")
    endif()
  endforeach()
  set(own_stderr ${PROJECT_BINARY_DIR}/CMakeFiles/secp256k1_probe.c)
  file(WRITE ${own_stderr} "__attribute__((visibility(\"hidden\"))) void* k1batch_secp256k1_stderr;")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -shared -z text ${own_stderr} ${probe} -o ${probe}.so
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed AND NOT K1BATCH_STATIC)
    refuse("cannot go into a shared library. Build it with -fPIC")
  endif()
endfunction()

set(K1BATCH_HAS_LIBSECP256K1 OFF)
set(K1BATCH_OWN_SECP256K1 ON)

macro(k1batch_without_libsecp256k1 reason)
  if(needs_programs)
    message(FATAL_ERROR "k1batch: the commands and the tests need libsecp256k1, but ${reason}. "
                        "The library alone builds with -DK1BATCH_PROGRAMS=OFF -DBUILD_TESTING=OFF.")
  elseif(K1BATCH_LIBSECP256K1 AND NOT K1BATCH_LIBSECP256K1 STREQUAL "AUTO")
    message(FATAL_ERROR "k1batch: K1BATCH_LIBSECP256K1 is on, but ${reason}.")
  endif()
  message(NOTICE "k1batch: this build has no reference backend, because ${reason}.")
  return()
endmacro()

if(TARGET secp256k1)
  get_target_property(parents_type secp256k1 TYPE)
endif()
if(NOT K1BATCH_LIBSECP256K1)
  k1batch_without_libsecp256k1("K1BATCH_LIBSECP256K1 is off")
elseif(TARGET secp256k1 AND (K1BATCH_STATIC OR (LINUX AND parents_type STREQUAL STATIC_LIBRARY)))
  # In the shared library, its version script keeps the parent's archive private.
  set(K1BATCH_OWN_SECP256K1 OFF)
  set(K1BATCH_SECP256K1 secp256k1)
elseif(NOT LINUX)
  k1batch_without_libsecp256k1("only Linux's tools can make a private copy of libsecp256k1")
elseif(K1BATCH_SECP256K1_SOURCE)
  set(sources secp256k1.c precomputed_ecmult.c precomputed_ecmult_gen.c)
  list(TRANSFORM sources PREPEND ${K1BATCH_SECP256K1_SOURCE}/src/)
  add_library(k1batch_secp256k1 STATIC ${sources})
  target_compile_definitions(k1batch_secp256k1 PRIVATE
    ENABLE_MODULE_RECOVERY ENABLE_MODULE_EXTRAKEYS ENABLE_MODULE_SCHNORRSIG)
  target_compile_options(k1batch_secp256k1 PRIVATE -O2 -w -fno-lto)
  target_include_directories(k1batch_secp256k1 SYSTEM INTERFACE ${K1BATCH_SECP256K1_SOURCE}/include)
  set(K1BATCH_SECP256K1 k1batch_secp256k1)
  set(k1batch_archive $<TARGET_FILE:k1batch_secp256k1>)
else()
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND (NOT CMAKE_CROSSCOMPILING OR DEFINED ENV{PKG_CONFIG_LIBDIR}))
    pkg_check_modules(k1batch_secp256k1 IMPORTED_TARGET GLOBAL libsecp256k1>=0.2.0)
  endif()
  if(k1batch_secp256k1_FOUND)
    find_library(K1BATCH_SECP256K1_ARCHIVE libsecp256k1.a HINTS ${k1batch_secp256k1_LIBDIR})
  endif()
  if(NOT k1batch_secp256k1_FOUND OR NOT K1BATCH_SECP256K1_ARCHIVE)
    k1batch_without_libsecp256k1("pkg-config found no libsecp256k1 0.2.0 or later with its static \
library, and K1BATCH_SECP256K1_SOURCE names no folder with its source")
  endif()
  k1batch_check_archive(${K1BATCH_SECP256K1_ARCHIVE})
  set(K1BATCH_SECP256K1 PkgConfig::k1batch_secp256k1)
  set(k1batch_archive ${K1BATCH_SECP256K1_ARCHIVE})
endif()
set(K1BATCH_HAS_LIBSECP256K1 ON)

# Compiles the sources that call libsecp256k1, and sets `objects` to what must be linked for them.
function(k1batch_add_secp256k1_user name objects)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE ${K1BATCH_SECP256K1})
  if(NOT K1BATCH_OWN_SECP256K1)
    add_custom_target(k1batch_secp256k1_sealed)
    set(${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
    return()
  endif()
  target_compile_options(${name} PRIVATE -fno-lto)
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  k1batch_sealing(merge localize ${sealed} $<TARGET_OBJECTS:${name}> ${k1batch_archive})
  add_custom_command(OUTPUT ${sealed} COMMAND_EXPAND_LISTS VERBATIM
    DEPENDS ${name} $<TARGET_OBJECTS:${name}> ${k1batch_archive}
    COMMAND ${merge} COMMAND ${localize})
  # Each library that takes the object depends on this, or several could make it at once.
  add_custom_target(k1batch_secp256k1_sealed DEPENDS ${sealed})
  set(${objects} ${sealed} PARENT_SCOPE)
endfunction()
