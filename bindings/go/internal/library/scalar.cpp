#include "cpu/scalar.cpp"
