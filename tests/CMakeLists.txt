find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests of the C API are compiled once and linked twice.
add_library(k1batch_api_tests OBJECT support/backend_test.cpp
  api/arguments_test.cpp api/der_test.cpp api/files_test.cpp api/process_test.cpp
  api/verdicts_test.cpp)
target_link_libraries(k1batch_api_tests PUBLIC k1batch_soak_round k1batch_readers GTest::gtest_main)

# To the library as it is shipped.
add_executable(k1batch-library-tests)
target_link_libraries(k1batch-library-tests PRIVATE k1batch_api_tests k1batch_client k1batch)

# And to the stand-in, beside the tests of each layer, with all bounds checked.
add_library(k1batch_stand_in OBJECT support/bounds.cpp support/host_memory.cpp support/stand_in.cpp)
target_compile_definitions(k1batch_stand_in PUBLIC K1B_CHECK_BOUNDS)
add_executable(k1batch-host-tests host/arithmetic_test.cpp host/checks_test.cpp host/curve_test.cpp
  host/faults_test.cpp host/pipeline_test.cpp)
target_link_libraries(k1batch-host-tests PRIVATE k1batch_api_tests k1batch_stand_in k1batch_core)

if(K1BATCH_HAS_CUDA)
  target_sources(k1batch-library-tests PRIVATE gpu/guest_test.cpp)
  target_link_libraries(k1batch-library-tests PRIVATE CUDA::cudart_static)
  target_include_directories(k1batch-host-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(k1batch-host-tests PRIVATE K1B_HAS_CUDA)
endif()

include(GoogleTest)
set(discovery NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
gtest_discover_tests(k1batch-host-tests TEST_PREFIX host. ${discovery})
# Some of these time the GPU or measure its free memory, so they take turns.
gtest_discover_tests(k1batch-library-tests TEST_PREFIX library. ${discovery}
  PROPERTIES RESOURCE_LOCK gpu)
