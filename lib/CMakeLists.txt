set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# Everything above the device interface. The tests link it to their stand-in.
add_library(k1batch_core OBJECT
  api/api.cpp context/break_even.cpp request/columns.cpp context/context.cpp cpu/cpu.cpp api/der.cpp gpu/gpu.cpp device/guarded_device.cpp
  context/known_answers.cpp gpu/layout.cpp ../cuda/kernels/plan.cpp gpu/staging.cpp api/status.cpp base/thread_pool.cpp)
set(dependencies ${K1BATCH_SECP256K1} Threads::Threads)
target_link_libraries(k1batch_core PUBLIC ${dependencies})

if(K1BATCH_HAS_CUDA)
  add_library(k1batch_device OBJECT device/cuda_device.cpp ../cuda/kernels/kernels.cu)
  target_link_libraries(k1batch_device PUBLIC CUDA::cudart_static)
  list(APPEND dependencies CUDA::cudart_static)
else()
  add_library(k1batch_device OBJECT device/no_device.cpp)
endif()

set(objects $<TARGET_OBJECTS:k1batch_core> $<TARGET_OBJECTS:k1batch_device>)
if(K1BATCH_STATIC)
  add_library(k1batch STATIC ${objects})
else()
  add_library(k1batch SHARED ${objects})
  target_compile_definitions(k1batch_core PRIVATE K1B_BUILDING_SHARED)
  # nodelete: an abandoned device, or a forked child's context, outlives a dlclose.
  target_link_options(k1batch PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map LINKER:-z,nodelete)
  set_target_properties(k1batch PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
add_library(k1batch::k1batch ALIAS k1batch)
set_target_properties(k1batch PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(k1batch PRIVATE ${dependencies})
target_include_directories(k1batch INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
