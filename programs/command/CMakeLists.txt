find_package(nlohmann_json 3 REQUIRED GLOBAL)
find_library(K1BATCH_LIBCSV csv REQUIRED)

add_library(k1batch_readers STATIC csv.cpp file_error.cpp header.cpp input.cpp json.cpp
  record.cpp sheet.cpp table.cpp wycheproof.cpp)
target_link_libraries(k1batch_readers
  PUBLIC k1batch_client nlohmann_json::nlohmann_json PRIVATE ${K1BATCH_LIBCSV})

add_executable(k1batch_command check_files.cpp main.cpp pipeline.cpp show_info.cpp show_speed.cpp
  summary.cpp ../../lib/system/linux_cpus.cpp)
target_link_libraries(k1batch_command
  PRIVATE k1batch_readers k1batch_vectors k1batch_client k1batch Threads::Threads)
set_target_properties(k1batch_command PROPERTIES OUTPUT_NAME k1batch)
