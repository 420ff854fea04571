// The four checks, as their standards state them. Each rejects a malformed row, or poses the one
// problem that an engine solves. F is one of that engine's fields, and a row's offsets count from
// `chunk`.
#pragma once

#include "math/checks/rows.h"
#include "math/curve/point.h"
#include "math/hash/keccak.h"
#include "math/hash/sha256.h"
#include "math/integers/scalar.h"
#include "math/integers/seal.h"

namespace k1b::inline K1B_TARGET {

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
  U256 x;     // Below p, like the target.
  U256 a, b;  // Below n, like the divisor, which is not 0.
  U256 divisor;
  U256 target;
  uint32_t parity;
  Goal goal;

  // Whether the divisor may be other than 1.
  K1B_INLINE bool divides() const { return goal == Goal::kXModN || goal == Goal::kOutput; }

  K1B_INLINE Seal seal() const {
    return Seal() << x << a << b << divisor << target << parity << static_cast<uint32_t>(goal);
  }
};

// Sets k to k / divisor, given the divisor's inverse. Returns the mask of the rows that failed this
// self-check.
template <class Scalars>
K1B_INLINE auto divide(Scalars& k, const Scalars& divisor, const Scalars& inverse_divisor) {
  const Scalars dividend = k;
  k = k * inverse_divisor;
  return K1B_FAILS(k * divisor == dividend);
}

template <class F>
using ScalarOf = Scalar<typename F::Integers>;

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
  if (reject_high_s && is_high(s)) return false;
  return true;
}

// Reads a key in SEC 1 form, or X9.62's hybrid form, as an x and the parity of y.
template <class F>
K1B_INLINE bool read_key(const EcdsaRow& row, U256& x, bool& odd) {
  const bool compressed = row.key_size == 33;
  if (!compressed && row.key_size != 65) return false;
  x = row.x.value();
  if (!below_p(x)) return false;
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
  if (any(square(F().from(y)) != y_squared(F().from(x)))) return false;
  odd = y.is_odd();
  return true;
}

// SEC 1, 4.1.4: R = (r*Q + z*G) / s, and x(R) mod n = r.
template <class F>
K1B_INLINE bool pose(const EcdsaRow& row, const uint8_t* /*chunk*/, Problem& problem) {
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  U256 x = {};
  bool odd = false;
  if (!is_signature(r, s, row.header.reject_high_s)) return false;
  if (!read_key<F>(row, x, odd)) return false;
  const auto z = ScalarOf<F>::reduce(row.digest.value());
  problem = {.x = x,
             .a = r,
             .b = z.bits,
             .divisor = s,
             .target = r,
             .parity = odd ? 1U : 0U,
             .goal = Goal::kXModN};
  return true;
}

// SEC 1, 4.1.6: the key is (s*P - z*G) / r, where the recovery id picks P by x = r or r + n.
template <class F>
K1B_INLINE bool pose(const RecoverRow& row, const uint8_t* /*chunk*/, Problem& problem) {
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  const bool second_x = (row.recovery_id & 2) != 0;
  if (row.recovery_id > 3) return false;
  if (!is_signature(r, s, row.header.reject_high_s)) return false;
  if (second_x && !has_second_x(r)) return false;
  U256 x = r;
  if (second_x) F::Integers::add_to(x, group_order());
  const auto z = ScalarOf<F>::reduce(row.digest.value());
  problem = {.x = x,
             .a = s,
             .b = (-z).bits,
             .divisor = r,
             .target = {},
             .parity = row.recovery_id & 1U,
             .goal = Goal::kOutput};
  return true;
}

// BIP-340: R = s*G - e*P, x(R) = r, and y(R) is even. `hash` is the row's challenge_hash.
template <class F>
K1B_INLINE bool pose_hashed(const SchnorrRow& row, const U256& hash, Problem& problem) {
  const U256 key = row.key.value();
  const U256 r = row.r.value();
  const U256 s = row.s.value();
  if (!below_p(key)) return false;
  if (!below_p(r)) return false;
  if (!below_n(s)) return false;
  const auto e = ScalarOf<F>::reduce(hash);
  problem = {.x = key,
             .a = (-e).bits,
             .b = s,
             .divisor = {1},
             .target = r,
             .parity = 0,
             .goal = Goal::kXAndEven};
  return true;
}

template <class F>
K1B_INLINE bool pose(const SchnorrRow& row, const uint8_t* chunk, Problem& problem) {
  const uint8_t* message =
      row.has_long_message() ? chunk + row.long_message_offset : row.short_message;
  return pose_hashed<F>(row, challenge_hash(row.r, row.key, message, row.message_size), problem);
}

// BIP-341: P + t*G has the output key's x and parity.
template <class F>
K1B_INLINE bool pose(const TweakRow& row, const uint8_t* /*chunk*/, Problem& problem) {
  const U256 key = row.internal_key.value();
  const U256 tweak = row.tweak.value();
  const U256 output = row.output_key.value();
  if (!below_p(key)) return false;
  if (!below_n(tweak)) return false;
  if (!below_p(output)) return false;
  if (row.parity > 1) return false;
  const Goal goal = row.parity == 1 ? Goal::kXAndOdd : Goal::kXAndEven;
  problem = {
      .x = key, .a = {1}, .b = tweak, .divisor = {1}, .target = output, .parity = 0, .goal = goal};
  return true;
}

}  // namespace k1b::inline K1B_TARGET
