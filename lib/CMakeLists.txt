set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
if(NOT K1BATCH_STATIC)
  add_compile_definitions(K1B_BUILDING_SHARED)
endif()

k1batch_add_secp256k1_user(k1batch_secp256k1_users secp256k1_objects
  api/der.cpp cpu/libsecp256k1.cpp)

add_library(k1batch_host OBJECT
  system/elsewhere.cpp system/linux_cpus.cpp system/linux_threads.cpp system/posix.cpp
  base/thread.cpp base/thread_pool.cpp
  device/guarded_device.cpp
  request/backlog.cpp request/manifest.cpp request/rows.cpp
  ethereum/authorization.cpp ethereum/block.cpp ethereum/decoder.cpp ethereum/hasher.cpp
  ethereum/transaction_rows.cpp
  cpu/cpu.cpp cpu/cpu_track.cpp cpu/pass_pool.cpp
  gpu/delivery.cpp gpu/dispatcher.cpp gpu/gpu.cpp gpu/layout.cpp gpu/portion.cpp gpu/slot.cpp
  gpu/staging.cpp
  ../cpu/features.cpp ../cuda/kernels/plan.cpp
  context/break_even.cpp context/context.cpp context/known_answers.cpp context/own_engine.cpp
  bitcoin/block.cpp bitcoin/claim.cpp bitcoin/lot.cpp
  api/batch.cpp api/batch_calls.cpp api/bitcoin_calls.cpp api/blocking_calls.cpp
  api/context_calls.cpp api/ethereum_calls.cpp api/one_row_calls.cpp api/row_store.cpp
  api/signers.cpp api/status.cpp)
set(host_objects $<TARGET_OBJECTS:k1batch_host> ${secp256k1_objects})
set(dependencies Threads::Threads)
if(NOT K1BATCH_OWN_SECP256K1)
  list(APPEND dependencies secp256k1)
endif()

# Everything above the two engines. The tests link it to their stand-ins.
add_library(k1batch_core STATIC EXCLUDE_FROM_ALL ${host_objects})
set_target_properties(k1batch_core PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(k1batch_core PUBLIC ${dependencies})

if(K1BATCH_HAS_CUDA)
  add_library(k1batch_device OBJECT device/cuda_device.cpp ../cuda/kernels/kernels.cu)
  target_link_libraries(k1batch_device PUBLIC CUDA::cudart_static)
  list(APPEND dependencies CUDA::cudart_static)
else()
  add_library(k1batch_device OBJECT device/no_device.cpp)
endif()

set(objects ${host_objects} $<TARGET_OBJECTS:k1batch_cpu> $<TARGET_OBJECTS:k1batch_device>)
if(K1BATCH_STATIC)
  add_library(k1batch STATIC ${objects})
else()
  add_library(k1batch SHARED ${objects})
  # nodelete: an abandoned device, or a forked child's context, outlives a dlclose.
  # now: finding a function at its first call would take 3 KiB of a caller's stack.
  target_link_options(k1batch PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map LINKER:-z,nodelete,-z,now)
  # A sanitizer's runtime is left to the program.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(k1batch PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(k1batch PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(K1BATCH_INSTALL)
    # For Rust, whose crates cannot tell a program where to load a library from.
    add_library(k1batch_archive STATIC ${objects})
    set_target_properties(k1batch_archive PROPERTIES LINKER_LANGUAGE CXX)
    add_dependencies(k1batch_archive k1batch_secp256k1_sealed)
  endif()
endif()
add_dependencies(k1batch k1batch_secp256k1_sealed)
add_dependencies(k1batch_core k1batch_secp256k1_sealed)
add_library(k1batch::k1batch ALIAS k1batch)
set_target_properties(k1batch PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(k1batch PRIVATE ${dependencies})
if(NOT K1BATCH_STATIC)
  k1batch_leave_floating_point_alone(k1batch)
endif()
target_include_directories(k1batch INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
