# The extension module, with the library inside it. pip runs this.
cmake_minimum_required(VERSION 3.25)
project(k1batch_python LANGUAGES C CXX)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# The nvcc among the build's requirements. CMake expects a toolkit's own layout.
find_path(K1BATCH_SPARE_TOOLKIT bin/nvcc PATH_SUFFIXES nvidia/cu13 PATHS ${CMAKE_PREFIX_PATH}
          ${nanobind_DIR}/../.. NO_DEFAULT_PATH)
if(K1BATCH_SPARE_TOOLKIT)
  file(CREATE_LINK lib ${K1BATCH_SPARE_TOOLKIT}/lib64 SYMBOLIC)
  file(CREATE_LINK libcudart.so.13 ${K1BATCH_SPARE_TOOLKIT}/lib/libcudart.so SYMBOLIC)
endif()

set(K1BATCH_STATIC ON)
add_subdirectory(../.. k1batch)

set(CMAKE_CXX_STANDARD 20)
nanobind_add_module(_native STABLE_ABI columns.cpp conversions.cpp forms.cpp native.cpp)
target_include_directories(_native PRIVATE ../..)
target_compile_options(_native PRIVATE -Wall -Wextra)
target_link_libraries(_native PRIVATE k1batch::k1batch)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
k1batch_leave_floating_point_alone(_native)
install(TARGETS _native LIBRARY DESTINATION k1batch)
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/nanobind)
