find_package(CLI11 REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(OpenSSL 3 REQUIRED GLOBAL)
find_library(K1BATCH_LIBSODIUM sodium REQUIRED)

# Each program chooses the implementation of the C API that this calls.
add_library(k1batch_client STATIC calls.cpp formats.cpp program.cpp row.cpp)
target_link_libraries(k1batch_client
  PUBLIC CLI11::CLI11 fmt::fmt OpenSSL::Crypto PRIVATE ${K1BATCH_LIBSODIUM})
# One that makes no call links none of calls.cpp.
set_target_properties(k1batch_client PROPERTIES UNITY_BUILD OFF)
