// The verdicts that define the library's.
#pragma once

#include "cpu/engine.h"

namespace k1b::libsecp256k1 {

void judge(const cpu::LoneRow& row, cpu::Result& result);

// It aborts if its SHA-256 is wrong. So call it only once a known Schnorr answer has shown that it
// is right.
void self_test();

}  // namespace k1b::libsecp256k1
