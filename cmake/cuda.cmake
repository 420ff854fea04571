# Enables CUDA with the first usable nvcc, and sets K1BATCH_HAS_CUDA. A failure is never cached, so
# the next run of CMake looks again.
set(K1BATCH_HAS_CUDA OFF)
set(K1BATCH_DRIVER_CUDA "" CACHE STRING "The newest major version of CUDA that the driver runs")
set(driver_cuda "${K1BATCH_DRIVER_CUDA}")  # Read here, or a CPU-only build warns that it is unused.

macro(k1batch_without_cuda reason)
  if(K1BATCH_CUDA AND NOT K1BATCH_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "k1batch: K1BATCH_CUDA is on, but ${reason}.")
  endif()
  message(NOTICE "k1batch: this build has the CPU backend only, because ${reason}.")
  return()
endmacro()

if(NOT K1BATCH_CUDA)
  k1batch_without_cuda("K1BATCH_CUDA is off")
elseif(NOT LINUX)
  k1batch_without_cuda("the CUDA backend is for Linux only")
endif()

# ---- The targets that were asked for. None means the default. ----

set(asked ${CMAKE_CUDA_ARCHITECTURES})
if(NOT asked)
  set(asked $ENV{CUDAARCHS})
endif()
list(FILTER asked EXCLUDE REGEX "^all")
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                OUTPUT_VARIABLE cards ERROR_QUIET)
string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" cards "${cards}")
string(REGEX REPLACE "[\n.]" "" cards "${cards}")
if(native IN_LIST asked)
  list(REMOVE_ITEM asked native)
  list(APPEND asked ${cards})
endif()
list(TRANSFORM asked REPLACE "-(real|virtual)$" "")
list(REMOVE_DUPLICATES asked)
set(too_old ${asked})
list(FILTER too_old INCLUDE REGEX "^([1-6][0-9]|7[0-4])(-|$)")
if(too_old)
  # A parent project that enables CUDA 12 has 52 without asking for it.
  message(NOTICE "k1batch: leaving out the targets below Turing (75): ${too_old}")
  list(REMOVE_ITEM asked ${too_old})
endif()

# The default must not leave out a card from Blackwell on that this machine has.
set(needed ${asked})
if(NOT asked)
  set(needed ${cards})
  list(FILTER needed INCLUDE REGEX "^...$")
endif()

# ---- The compiler ----

# Machine code also runs on the later cards of its family. So a card that is newer than the compiler
# gets that of the family's first.
function(k1batch_known_targets known nvcc targets)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listed ERROR_QUIET)
  set(found "")
  foreach(number ${targets})
    string(REGEX REPLACE "[0-9]$" 0 first ${number})
    if(NOT listed MATCHES "compute_${number}\n" AND listed MATCHES "compute_${first}\n")
      set(number ${first})
    endif()
    list(APPEND found ${number})
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${known} "${found}" PARENT_SCOPE)
endfunction()

function(k1batch_why_unusable reason nvcc targets)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release (([0-9]+)\\.[0-9]+)")
    set(${reason} "does not run")
  elseif(CMAKE_MATCH_1 VERSION_LESS 12.1)
    # Older ones refuse the early-clobber operands that make the carry chains right.
    set(${reason} "is ${CMAKE_MATCH_1}, older than 12.1")
  elseif(driver_cuda AND CMAKE_MATCH_2 GREATER driver_cuda)
    set(${reason} "is ${CMAKE_MATCH_1}, and the driver runs CUDA ${driver_cuda}")
  else()
    set(options ${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS})
    separate_arguments(options NATIVE_COMMAND "${options}")
    foreach(host ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX})
      list(APPEND options -ccbin=${host})
    endforeach()
    k1batch_known_targets(targets ${nvcc} "${targets}")
    foreach(number ${targets})
      list(APPEND options -gencode=arch=compute_${number},code=compute_${number})
    endforeach()
    set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_probe.cu)
    file(WRITE ${probe} "#include <array>\n#include <bit>\n#include <cuda/kernels/compiler.h>\n"
                        "__global__ void kernel() {}\n")
    execute_process(COMMAND ${nvcc} -std=c++20 ${options} -I ${PROJECT_SOURCE_DIR} -c ${probe}
                    -o ${probe}.o RESULT_VARIABLE failed ERROR_VARIABLE output OUTPUT_QUIET)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" line "${output}")
    string(REGEX REPLACE ".*#error " "" line "${line}")
    set(${reason} "")
    if(failed)
      set(${reason} "will not do: ${line}")
    endif()
  endif()
  return(PROPAGATE ${reason})
endfunction()

function(k1batch_check_nvcc usable nvcc)
  k1batch_why_unusable(why ${nvcc} "${needed}")
  if(why)
    set_property(GLOBAL APPEND PROPERTY k1batch_passed_over "\n  ${nvcc} ${why}")
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(named ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
if(named)
  list(GET named 0 named)
  find_program(k1batch_nvcc NAMES ${named} VALIDATOR k1batch_check_nvcc NO_CACHE)
else()
  file(GLOB toolkits /usr/local/cuda-*)
  list(SORT toolkits COMPARE NATURAL ORDER DESCENDING)
  find_program(k1batch_nvcc nvcc VALIDATOR k1batch_check_nvcc NO_CACHE PATH_SUFFIXES bin
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
    PATHS /usr/local/cuda ${toolkits} /opt/cuda ${K1BATCH_SPARE_TOOLKIT})
endif()
# A spare toolkit runs on the same drivers as any other of CUDA 13, and may build for more cards.
if(k1batch_nvcc AND K1BATCH_SPARE_TOOLKIT AND NOT named AND NOT asked)
  execute_process(COMMAND ${k1batch_nvcc} --version OUTPUT_VARIABLE banner)
  k1batch_why_unusable(why ${k1batch_nvcc} 120)
  k1batch_why_unusable(why_not_spare ${K1BATCH_SPARE_TOOLKIT}/bin/nvcc 120)
  if(why AND NOT why_not_spare AND banner MATCHES "release 13")
    set(k1batch_nvcc ${K1BATCH_SPARE_TOOLKIT}/bin/nvcc)
  endif()
endif()
if(NOT k1batch_nvcc)
  get_property(passed_over GLOBAL PROPERTY k1batch_passed_over)
  list(REMOVE_DUPLICATES passed_over)
  list(JOIN passed_over "" passed_over)
  k1batch_without_cuda("no usable nvcc was found${passed_over}")
endif()
set(CMAKE_CUDA_COMPILER ${k1batch_nvcc} CACHE FILEPATH "The CUDA compiler")

# By default: each family from Turing on, whose code also runs on the family's later cards. Jetson's
# cards run no other card's.
if(NOT asked)
  set(asked 75 80 86 89 90)
  set(blackwell 100 120)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    list(APPEND asked 87)
    list(APPEND blackwell 110)
  endif()
  k1batch_why_unusable(why ${k1batch_nvcc} "${blackwell}")
  if(why)
    message(NOTICE "k1batch: leaving out Blackwell, for which ${k1batch_nvcc} ${why}")
  else()
    list(APPEND asked ${blackwell})
  endif()
  list(APPEND asked ${needed})
endif()
k1batch_known_targets(asked ${k1batch_nvcc} "${asked}")
# Never PTX. The driver would compile it with its own copy of ptxas, which may be one of those that
# cuda/kernels/compiler.h refuses, and nothing at run time tells which code it has loaded.
list(TRANSFORM asked APPEND -real OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# CMake 3.25.1 does not know that nvcc 12 has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
# Targets name CUDA::cudart_static themselves, so that a parent project need not enable CUDA.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
set(K1BATCH_HAS_CUDA ON)
message(STATUS "k1batch: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")
