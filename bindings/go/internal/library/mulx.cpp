#include "cpu/mulx.cpp"
