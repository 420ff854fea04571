#include "lib/k1batch.cpp"
