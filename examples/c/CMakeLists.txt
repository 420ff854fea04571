cmake_minimum_required(VERSION 3.25)
project(check_block C)

find_package(k1batch 0.1 REQUIRED)
add_executable(check_block check_block.c)
target_link_libraries(check_block PRIVATE k1batch::k1batch)
