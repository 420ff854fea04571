// The verdicts that define the library's.
#pragma once

#include "lib/request/outputs.h"
#include "math/checks/rows.h"

namespace k1b::libsecp256k1 {

bool verifies(const EcdsaRow& row);
bool recovers(const RecoverRow& row, Key65& key);
bool verifies(const SchnorrRow& row, const uint8_t* message);
bool verifies(const TweakRow& row);

// It aborts if its SHA-256 is wrong. So call it only once a known Schnorr answer has shown that it
// is right.
void self_test();

}  // namespace k1b::libsecp256k1
