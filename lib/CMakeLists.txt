set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
if(NOT K1BATCH_STATIC)
  add_compile_definitions(K1B_BUILDING_SHARED)
endif()

if(K1BATCH_HAS_LIBSECP256K1)
  k1batch_add_secp256k1_user(k1batch_secp256k1_users last_resort cpu/libsecp256k1.cpp)
else()
  add_library(k1batch_secp256k1_sealed OBJECT cpu/no_libsecp256k1.cpp)
  set(last_resort $<TARGET_OBJECTS:k1batch_secp256k1_sealed>)
endif()

add_library(k1batch_host OBJECT common.cpp ethereum/hasher.cpp ../cpu/features.cpp)
set(host_objects $<TARGET_OBJECTS:k1batch_host> ${last_resort})

add_library(k1batch_gpu OBJECT EXCLUDE_FROM_ALL device/guarded_device.cpp gpu/delivery.cpp
  gpu/dispatcher.cpp gpu/gpu.cpp gpu/layout.cpp gpu/portion.cpp gpu/slot.cpp gpu/staging.cpp
  ../cuda/kernels/plan.cpp)
set_target_properties(k1batch_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(dependencies Threads::Threads)
if(NOT K1BATCH_OWN_SECP256K1)
  list(APPEND dependencies secp256k1)
endif()

# Everything above the two engines. The tests link it to their stand-ins.
add_library(k1batch_core STATIC EXCLUDE_FROM_ALL ${host_objects} $<TARGET_OBJECTS:k1batch_gpu>)
set_target_properties(k1batch_core PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(k1batch_core PUBLIC ${dependencies})

if(K1BATCH_HAS_CUDA)
  add_library(k1batch_device OBJECT device/cuda_device.cpp ../cuda/kernels/kernels.cu)
  target_link_libraries(k1batch_device PUBLIC CUDA::cudart_static)
  list(APPEND dependencies CUDA::cudart_static)
  list(APPEND host_objects $<TARGET_OBJECTS:k1batch_gpu>)
else()
  add_library(k1batch_device OBJECT gpu/no_gpu.cpp)
endif()

set(objects ${host_objects} $<TARGET_OBJECTS:k1batch_cpu> $<TARGET_OBJECTS:k1batch_device>)
if(K1BATCH_STATIC)
  add_library(k1batch STATIC ${objects})
else()
  add_library(k1batch SHARED ${objects})
  if(WIN32)
    # A program that bundles the DLL then needs none of the compiler's.
    target_link_options(k1batch PRIVATE -static)
  elseif(NOT APPLE)
    # nodelete: an abandoned device, or a forked child's context, outlives a dlclose.
    # now: finding a function at its first call would take 3 KiB of a caller's stack.
    target_link_options(k1batch PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map LINKER:-z,nodelete,-z,now)
    # A sanitizer's runtime is left to the program.
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
      target_link_options(k1batch PRIVATE LINKER:-z,defs)
    endif()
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
