#include "cpu/avx2.cpp"
