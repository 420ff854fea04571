# It measures a GPU, so a build without CUDA has no benchmark.
if(K1BATCH_HAS_CUDA)
  find_package(benchmark REQUIRED)
  add_executable(k1batch-bench
    arithmetic.cu crowds.cpp lone_calls.cpp main.cpp senders.cpp timing.cpp workload.cpp)
  target_link_libraries(k1batch-bench PRIVATE
    k1batch_readers k1batch_vectors k1batch_client k1batch benchmark::benchmark CUDA::cudart_static)
endif()
