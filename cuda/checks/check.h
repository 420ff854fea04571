// The four checks by name, for the library and its programs alike.
#pragma once

#include <array>
#include <cstdint>

#include "k1batch.h"

namespace k1b {

enum class Check : uint8_t {
  kEcdsa = K1B_CALL_ECDSA,
  kRecover = K1B_CALL_RECOVER,
  kSchnorr = K1B_CALL_SCHNORR,
  kTweak = K1B_CALL_TWEAK,
};

inline constexpr std::array kChecks = {Check::kEcdsa, Check::kRecover, Check::kSchnorr,
                                       Check::kTweak};

}  // namespace k1b
