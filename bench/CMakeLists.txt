# It measures a GPU, so a build without CUDA has no benchmark.
if(K1BATCH_HAS_CUDA)
  find_package(benchmark REQUIRED)
  add_executable(k1batch-bench arithmetic.cu main.cpp workload.cpp)
  target_link_libraries(k1batch-bench
    PRIVATE k1batch_device k1batch_vectors k1batch_client k1batch_core benchmark::benchmark)
endif()
