#include "cpu/ifma.cpp"
