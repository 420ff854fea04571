find_package(benchmark REQUIRED)
add_executable(k1batch-bench
  conditions.cpp crowds.cpp engines.cpp first_calls.cpp lone_calls.cpp main.cpp rival.cpp senders.cpp
  timing.cpp workload.cpp)
target_link_libraries(k1batch-bench PRIVATE
  k1batch_readers k1batch_vectors k1batch_client k1batch benchmark::benchmark)
if(K1BATCH_HAS_CUDA)
  add_library(k1batch_gpu_bench OBJECT arithmetic.cu)
  target_compile_definitions(k1batch-bench PRIVATE K1B_HAS_CUDA)
  target_link_libraries(k1batch-bench PRIVATE k1batch_gpu_bench CUDA::cudart_static)
endif()
