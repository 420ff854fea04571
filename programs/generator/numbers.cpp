#include "programs/generator/numbers.h"

#include <openssl/obj_mac.h>

#include <stdexcept>

namespace k1b::vectors {
namespace {

void must(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL refused an operation on numbers");
}

BN_CTX* scratch() {
  thread_local const std::unique_ptr<BN_CTX, void (*)(BN_CTX*)> context(BN_CTX_new(), BN_CTX_free);
  return context.get();
}

// The integer that an OpenSSL function writes to its first argument.
template <class Function, class... Arguments>
Int result_of(Function function, Arguments... arguments) {
  Int result;
  must(static_cast<bool>(function(result.get(), arguments...)));
  return result;
}

using EcPoint = std::unique_ptr<EC_POINT, void (*)(EC_POINT*)>;

EcPoint to_openssl(const Point& a) {
  EcPoint point(EC_POINT_new(curve()), EC_POINT_free);
  must((a.is_infinity() ? EC_POINT_set_to_infinity(curve(), point.get())
                        : EC_POINT_set_affine_coordinates(curve(), point.get(), a.x.get(),
                                                          a.y.get(), scratch())) != 0);
  return point;
}

Point from_openssl(const EcPoint& a) {
  Point point;
  must(EC_POINT_is_at_infinity(curve(), a.get()) != 0 ||
       EC_POINT_get_affine_coordinates(curve(), a.get(), point.x.get(), point.y.get(), scratch()) !=
           0);
  return point;
}

}  // namespace

Int::Int(int64_t value) : value_(BN_new(), BN_free) {
  must(get() != nullptr && BN_set_word(get(), static_cast<BN_ULONG>(std::abs(value))) != 0);
  BN_set_negative(get(), value < 0 ? 1 : 0);
}

Int Int::from_hex(const char* digits) {
  return result_of([&](BIGNUM* result) { return BN_hex2bn(&result, digits); });
}

Int Int::from_bytes(std::span<const uint8_t> big_endian) {
  Int result;
  must(BN_bin2bn(big_endian.data(), static_cast<int>(big_endian.size()), result.get()) != nullptr);
  return result;
}

void Int::to_bytes(std::span<uint8_t> big_endian) const {
  must(*this >= 0 &&
       BN_bn2binpad(get(), big_endian.data(), static_cast<int>(big_endian.size())) >= 0);
}

std::string Int::hex() const {
  Bytes magnitude(static_cast<size_t>(BN_num_bytes(get())));
  BN_bn2bin(get(), magnitude.data());
  return std::string(*this < 0 ? "-0x" : "0x").append(client::to_hex(magnitude));
}

Int operator+(const Int& a, const Int& b) { return result_of(BN_add, a.get(), b.get()); }
Int operator-(const Int& a, const Int& b) { return result_of(BN_sub, a.get(), b.get()); }
Int operator*(const Int& a, const Int& b) { return result_of(BN_mul, a.get(), b.get(), scratch()); }
Int operator%(const Int& a, const Int& m) {
  return result_of(BN_nnmod, a.get(), m.get(), scratch());
}
Int operator<<(const Int& a, int bits) { return result_of(BN_lshift, a.get(), bits); }
Int operator/(const Int& a, const Int& b) {
  return result_of(BN_div, nullptr, a.get(), b.get(), scratch());
}

Int power_mod(const Int& base, const Int& exponent, const Int& modulus) {
  return result_of(BN_mod_exp, base.get(), exponent.get(), modulus.get(), scratch());
}

Int inverse_mod(const Int& a, const Int& modulus) { return power_mod(a, modulus - 2, modulus); }

const EC_GROUP* curve() {
  static const EC_GROUP* const group = EC_GROUP_new_by_curve_name(NID_secp256k1);
  return group;
}

const Int& p() {
  static const Int prime = (Int(1) << 256) - (Int(1) << 32) - 977;
  return prime;
}

const Int& n() {
  static const Int order = result_of(BN_copy, EC_GROUP_get0_order(curve()));
  return order;
}

const Int& lambda() {
  static const Int root =
      Int::from_hex("5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72");
  return root;
}

const Point& g() {
  static const Point generator =
      from_openssl({EC_POINT_dup(EC_GROUP_get0_generator(curve()), curve()), EC_POINT_free});
  return generator;
}

std::optional<Point> Point::lift(const Int& x, bool odd) {
  const Int y_squared = (x * x * x + 7) % p();
  const Int y = power_mod(y_squared, (p() + 1) / 4, p());
  if (x >= p() || y * y % p() != y_squared) return {};
  return Point{x, y.is_odd() == odd ? y : p() - y};
}

Point operator+(const Point& a, const Point& b) {
  const EcPoint sum = to_openssl(a);
  must(EC_POINT_add(curve(), sum.get(), sum.get(), to_openssl(b).get(), scratch()) != 0);
  return from_openssl(sum);
}

Point operator-(const Point& a) { return {a.x, -a.y % p()}; }

Point operator*(const Int& k, const Point& a) {
  const EcPoint product = to_openssl({});
  must(EC_POINT_mul(curve(), product.get(), nullptr, to_openssl(a).get(), (k % n()).get(),
                    scratch()) != 0);
  return from_openssl(product);
}

}  // namespace k1b::vectors
