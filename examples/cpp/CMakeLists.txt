cmake_minimum_required(VERSION 3.25)
project(check_block CXX)

find_package(k1batch 0.3 REQUIRED)
add_executable(check_block check_block.cpp)
target_compile_features(check_block PRIVATE cxx_std_20)
target_link_libraries(check_block PRIVATE k1batch::k1batch)
