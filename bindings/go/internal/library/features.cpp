#include "cpu/features.cpp"
