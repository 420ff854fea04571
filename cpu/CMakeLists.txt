add_library(k1batch_cpu OBJECT avx2.cpp ifma.cpp)
set_target_properties(k1batch_cpu PROPERTIES CXX_VISIBILITY_PRESET hidden)

# These come after a parent project's flags. The doubles must be computed as they are written, and
# the stated use of the stack is that of optimized code.
target_compile_options(k1batch_cpu PRIVATE -O3 -fno-fast-math -ffp-contract=off -fno-lto)

# GCC would otherwise copy vectors in pieces of 16 bytes, put sums off until it has no register
# left for their terms, and send constants through the ports that the products need.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(k1batch_cpu PRIVATE -fno-tree-ter -mtune-ctrl=^inter_unit_moves_to_vec)
  set_source_files_properties(avx2.cpp PROPERTIES COMPILE_OPTIONS "-mmove-max=256;-mstore-max=256")
  set_source_files_properties(ifma.cpp PROPERTIES COMPILE_OPTIONS "-mmove-max=512;-mstore-max=512")
endif()
