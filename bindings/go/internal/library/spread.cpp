#include "cpu/spread.cpp"
