add_library(k1batch_vectors STATIC
  constructed.cpp hashes.cpp numbers.cpp oracles.cpp ordinary.cpp random.cpp transactions.cpp)
target_link_libraries(k1batch_vectors PUBLIC k1batch_client ${K1BATCH_SECP256K1})

if(BUILD_TESTING)
  add_executable(k1batch-generate main.cpp)
  target_link_libraries(k1batch-generate PRIVATE k1batch_vectors)
endif()
