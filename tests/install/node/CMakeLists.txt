# A node that carries its own libsecp256k1, and builds k1batch from a git URL against it.
cmake_minimum_required(VERSION 3.25)
project(node C CXX)

find_library(archive libsecp256k1.a REQUIRED)
add_library(secp256k1 STATIC IMPORTED)
set_target_properties(secp256k1 PROPERTIES IMPORTED_LOCATION ${archive})

# The engine in doubles must not take these up.
add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-ffast-math> $<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=fast>)
add_link_options(-ffast-math)

include(FetchContent)
set(K1BATCH_STATIC ON)
FetchContent_Declare(k1batch GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(k1batch)

add_executable(node node.c)
target_link_libraries(node PRIVATE k1batch::k1batch secp256k1)
