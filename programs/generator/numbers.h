// Integers and curve points by OpenSSL: arithmetic that shares nothing with the library's.
#pragma once

#include <openssl/bn.h>
#include <openssl/ec.h>

#include <compare>
#include <memory>
#include <optional>

#include "programs/shared/row.h"

namespace k1b::vectors {

using client::Bytes;

// A signed integer of any size. % gives the residue in [0, m).
class Int {
 public:
  Int(int64_t value = 0);  // NOLINT(google-explicit-constructor): integers mix freely with it.
  static Int from_hex(const char* digits);
  static Int from_bytes(std::span<const uint8_t> big_endian);

  // Needs a value that fits.
  void to_bytes(std::span<uint8_t> big_endian) const;
  std::string hex() const;
  bool is_odd() const { return BN_is_odd(get()) != 0; }
  BIGNUM* get() const { return value_.get(); }

  friend Int operator+(const Int& a, const Int& b);
  friend Int operator-(const Int& a, const Int& b);
  friend Int operator*(const Int& a, const Int& b);
  friend Int operator/(const Int& a, const Int& b);
  friend Int operator%(const Int& a, const Int& m);
  friend Int operator<<(const Int& a, int bits);
  friend Int operator-(const Int& a) { return 0 - a; }
  friend std::strong_ordering operator<=>(const Int& a, const Int& b) {
    return BN_cmp(a.get(), b.get()) <=> 0;
  }
  friend bool operator==(const Int& a, const Int& b) { return BN_cmp(a.get(), b.get()) == 0; }

 private:
  std::shared_ptr<BIGNUM> value_;  // Never changed once shared.
};

Int power_mod(const Int& base, const Int& exponent, const Int& modulus);

// For a prime modulus. The inverse of 0 is 0.
Int inverse_mod(const Int& a, const Int& modulus);

const Int& p();
const Int& n();

// The scalar that multiplies a point's x by beta.
const Int& lambda();

// A point of secp256k1. Infinity is (0, 0), which is not on the curve.
struct Point {
  Int x, y;

  // The point with this x and this parity of y, if x is below p and there is one.
  static std::optional<Point> lift(const Int& x, bool odd);

  bool is_infinity() const { return y == 0; }
  bool operator==(const Point&) const = default;
};

const Point& g();
const EC_GROUP* curve();

Point operator+(const Point& a, const Point& b);
Point operator-(const Point& a);
Point operator*(const Int& k, const Point& a);

}  // namespace k1b::vectors
