// The four checks, as their standards state them. Each rejects a malformed row, or poses the one
// problem that the other layers solve. `chunk` is the first row's address.
#pragma once

#include "math/checks/rows.h"
#include "math/curve/point.h"
#include "math/hash/keccak.h"
#include "math/hash/sha256.h"
#include "math/integers/scalar.h"
#include "math/integers/seal.h"

namespace k1b {

// What is asked of the point R. Any two differ in 16 bits, so that damage gives none of them.
enum class Goal : uint32_t {
  kXModN = 0x55555555,     // x(R) mod n = target
  kXAndEven = 0x33333333,  // x(R) = target, and y(R) is even
  kXAndOdd = 0x0f0f0f0f,   // x(R) = target, and y(R) is odd
  kOutput = 0x00ff00ff,    // Nothing: R is the result.
};

// Let P be the point with this x and this parity of y, and R = (a*P + b*G) / divisor. The row is
// valid if P exists, R is not infinity, and R meets the goal.
struct Problem {
  Field x;
  Scalar a, b;
  Scalar divisor = {{1}};
  Field target = {};
  uint32_t parity = 0;
  Goal goal;

  // Whether the divisor may be other than 1.
  K1B_INLINE bool divides() const { return goal == Goal::kXModN || goal == Goal::kOutput; }

  K1B_INLINE Seal seal() const {
    return Seal() << x.bits << a.bits << b.bits << divisor.bits << target.bits << parity
                  << static_cast<uint32_t>(goal);
  }
};

K1B_INLINE bool below_p(const U256& a) { return a < field_prime(); }
K1B_INLINE bool below_n(const U256& a) { return a < group_order(); }

// Whether r + n is below p, so that two values of x reduce to r.
K1B_INLINE bool has_second_x(const U256& r) {
  constexpr U256 kPMinusN = from_hex("14551231950b75fc4402da1722fc9baee");
  return r < kPMinusN;
}

K1B_INLINE bool is_signature(const U256& r, const U256& s, bool reject_high_s) {
  if (r.is_zero()) return false;
  if (s.is_zero()) return false;
  if (!below_n(r)) return false;
  if (!below_n(s)) return false;
  if (reject_high_s && is_high({s})) return false;
  return true;
}

// Reads a key in SEC 1 form, or X9.62's hybrid form, as an x and the parity of y.
K1B_INLINE bool read_key(const EcdsaRow& row, Field& x, bool& odd) {
  const bool compressed = row.key_size == 33;
  if (!compressed && row.key_size != 65) return false;
  x = field(row.x.value());
  if (!below_p(x.bits)) return false;
  odd = (row.prefix & 1) != 0;
  if (compressed) {
    if (row.prefix != 2 && row.prefix != 3) return false;
    return true;
  }
  const bool hybrid = row.prefix == 6 || row.prefix == 7;
  if (!hybrid && row.prefix != 4) return false;
  const U256 y = row.y.value();
  if (!below_p(y)) return false;
  if (hybrid && y.is_odd() != odd) return false;
  if (square(field(y)) != y_squared(x)) return false;
  odd = y.is_odd();
  return true;
}

// SEC 1, 4.1.4: R = (r*Q + z*G) / s, and x(R) mod n = r.
K1B_INLINE bool pose(const EcdsaRow& row, const uint8_t* /*chunk*/, Problem& problem) {
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  Field x = {};
  bool odd = false;
  if (!is_signature(r, s, row.header.reject_high_s)) return false;
  if (!read_key(row, x, odd)) return false;
  const Scalar z = Scalar::reduce(row.digest.value());
  problem = {.x = x,
             .a = {r},
             .b = z,
             .divisor = {s},
             .target = field(r),
             .parity = odd ? 1U : 0U,
             .goal = Goal::kXModN};
  return true;
}

// SEC 1, 4.1.6: the key is (s*P - z*G) / r, where the recovery id picks P by x = r or r + n.
K1B_INLINE bool pose(const RecoverRow& row, const uint8_t* chunk, Problem& problem) {
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  const bool second_x = (row.recovery_id & 2) != 0;
  if (row.recovery_id > 3) return false;
  if (!is_signature(r, s, row.header.reject_high_s)) return false;
  if (second_x && !has_second_x(r)) return false;
  const Field x = second_x ? field(r) + field(group_order()) : field(r);
  const Bytes32 digest = row.payload_blocks == 0
                             ? row.digest
                             : keccak256(chunk + row.payload_offset, row.payload_blocks);
  const Scalar z = Scalar::reduce(digest.value());
  problem = {.x = x,
             .a = {s},
             .b = -z,
             .divisor = {r},
             .parity = row.recovery_id & 1U,
             .goal = Goal::kOutput};
  return true;
}

// BIP-340: R = s*G - e*P, x(R) = r, and y(R) is even.
K1B_INLINE bool pose(const SchnorrRow& row, const uint8_t* chunk, Problem& problem) {
  const U256 key = row.key.value();
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  if (!below_p(key)) return false;
  if (!below_p(r)) return false;
  if (!below_n(s)) return false;
  const uint8_t* message =
      row.has_long_message() ? chunk + row.long_message_offset : row.short_message;
  const Scalar e = Scalar::reduce(challenge_hash(r, key, message, row.message_size));
  problem = {.x = field(key), .a = -e, .b = {s}, .target = field(r), .goal = Goal::kXAndEven};
  return true;
}

// BIP-341: P + t*G has the output key's x and parity.
K1B_INLINE bool pose(const TweakRow& row, const uint8_t* /*chunk*/, Problem& problem) {
  const U256 key = row.internal_key.value();
  const U256 tweak = row.tweak.value();
  const U256 output = row.output_key.value();
  if (!below_p(key)) return false;
  if (!below_n(tweak)) return false;
  if (!below_p(output)) return false;
  if (row.parity > 1) return false;
  const Goal goal = row.parity == 1 ? Goal::kXAndOdd : Goal::kXAndEven;
  problem = {.x = field(key), .a = {{1}}, .b = {tweak}, .target = field(output), .goal = goal};
  return true;
}

}  // namespace k1b
