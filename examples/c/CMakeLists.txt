cmake_minimum_required(VERSION 3.25)
project(verify C)

find_package(k1batch 0.1 REQUIRED)
add_executable(verify verify.c)
target_link_libraries(verify PRIVATE k1batch::k1batch)
