// What judges a row that an engine has damaged, and all rows once an engine has failed its test.
// A build has either libsecp256k1.cpp or no_libsecp256k1.cpp.
#pragma once

#include "cpu/engine.h"
#include "k1batch.h"

namespace k1b::last_resort {

// libsecp256k1, or else the scalar engine.
k1b_engine engine();

// Only the scalar engine may find the row damaged.
void judge(const cpu::LoneRow& row, cpu::Result& result);

// libsecp256k1's aborts if its SHA-256 is wrong. So call it only once a known Schnorr answer has
// shown that it is right.
void self_test();

}  // namespace k1b::last_resort
