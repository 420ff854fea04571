// The four checks by name, for the library and its programs alike.
#pragma once

#include <array>
#include <cstdint>

#include "k1batch.h"
#include "math/portable.h"

namespace k1b::inline K1B_TARGET {

enum class Check : uint8_t {
  kEcdsa = K1B_CALL_ECDSA,
  kRecover = K1B_CALL_RECOVER,
  kSchnorr = K1B_CALL_SCHNORR,
  kTweak = K1B_CALL_TWEAK,
};

inline constexpr std::array kChecks = {Check::kEcdsa, Check::kRecover, Check::kSchnorr,
                                       Check::kTweak};

// The checks that occur among some rows.
class CheckSet {
 public:
  constexpr CheckSet() = default;
  constexpr CheckSet(std::initializer_list<Check> checks) {
    for (const Check check : checks) bits_ |= 1U << static_cast<unsigned>(check);
  }

  constexpr bool operator==(const CheckSet&) const = default;
  constexpr void operator|=(CheckSet more) { bits_ |= more.bits_; }
  constexpr bool has(Check check) const { return CheckSet{check}.is_within(*this); }
  constexpr bool is_within(CheckSet others) const { return (bits_ & ~others.bits_) == 0; }

 private:
  unsigned bits_ = 0;
};

}  // namespace k1b::inline K1B_TARGET
