# Enables CUDA if there is a usable nvcc, and sets K1BATCH_HAS_CUDA.
set(K1BATCH_HAS_CUDA OFF)

macro(k1batch_cpu_only reason)
  message(NOTICE "k1batch: ${reason}, so this build has the CPU backend only.")
  return()
endmacro()

if(NOT K1BATCH_CUDA)
  k1batch_cpu_only("K1BATCH_CUDA is off")
endif()
if(CMAKE_CUDA_COMPILER)
  set(K1BATCH_NVCC ${CMAKE_CUDA_COMPILER})
elseif(DEFINED ENV{CUDACXX})
  set(K1BATCH_NVCC $ENV{CUDACXX})
else()
  find_program(K1BATCH_NVCC nvcc HINTS ${CUDAToolkit_ROOT} PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT K1BATCH_NVCC)
  k1batch_cpu_only("nvcc was not found")
endif()
execute_process(COMMAND ${K1BATCH_NVCC} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "release ([0-9.]+)" banner "${banner}")
# Older ones refuse the early-clobber operands that make the carry chains right.
if(CMAKE_MATCH_1 VERSION_LESS 12.1)
  k1batch_cpu_only("nvcc ${CMAKE_MATCH_1} is older than 12.1")
endif()
set(CMAKE_CUDA_COMPILER ${K1BATCH_NVCC} CACHE FILEPATH "The CUDA compiler")

# By default: machine code for each family from Turing on, and the newest as PTX for later cards.
# Code for sm_XY also runs on the later members of family X.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND ${K1BATCH_NVCC} --list-gpu-code OUTPUT_VARIABLE supported)
  string(REGEX MATCHALL "_(75|86|89|[89]0|1[0-9]0)\n" supported "${supported}")
  string(REGEX MATCHALL "[0-9]+" supported "${supported}")
  list(SORT supported COMPARE NATURAL)
  list(POP_BACK supported newest)
  list(TRANSFORM supported APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${supported} ${newest} CACHE STRING "The GPUs to build for")
endif()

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
