add_library(k1batch_soak_round STATIC hot_round.cpp soak_round.cpp)
target_link_libraries(k1batch_soak_round PUBLIC k1batch_vectors)

add_executable(k1batch-soak soak.cpp)
target_link_libraries(k1batch-soak PRIVATE k1batch_soak_round k1batch_client k1batch Threads::Threads)

if(BUILD_TESTING)
  add_executable(k1batch-find-lost-carry find_lost_carry.cpp)
  target_link_libraries(k1batch-find-lost-carry PRIVATE k1batch_vectors k1batch_client k1batch)
endif()
