// This file and cpu/*.cpp are the whole library, without CUDA and libsecp256k1:
//
//   c++ -std=c++20 -O3 -I. -Iinclude -c lib/k1batch.cpp cpu/*.cpp
#include "lib/common.cpp"
#include "lib/cpu/no_libsecp256k1.cpp"
#include "lib/ethereum/hasher.cpp"
#include "lib/gpu/no_gpu.cpp"
