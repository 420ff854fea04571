// Takes the place of the real cuda/arithmetic/field.h, so that the real formulas print what they
// compute, one operation a line. Each value also has a number, which only decides the branches.
#pragma once

#include <iostream>
#include <vector>

#include "cuda/arithmetic/fold.h"
#include "programs/generator/numbers.h"

namespace k1b {

// `bits` are a constant, or name a line.
template <class Mode>
struct Residue : Mode {
  U256 bits;

  const Mode& mode() const { return *this; }
  Residue in(const Mode& /*mode*/) const { return *this; }
  Residue exact(Lossless /*proof*/) const { return *this; }
};
using Field = Residue<Exact>;

constexpr Field field(const U256& bits) { return {{}, bits}; }
constexpr Field field(uint32_t small) { return {{}, {small}}; }

namespace trace {

using vectors::Int;

constexpr uint32_t kNamesALine = 0x5ca1ab1e;
inline std::vector<Int> numbers;

inline Field line(const std::string& text, const Int& number) {
  std::cout << '%' << numbers.size() << ' ' << text << '\n';
  numbers.push_back(number % vectors::p());
  return field(U256{{static_cast<uint32_t>(numbers.size() - 1), 0, 0, 0, 0, 0, 0, kNamesALine}});
}

inline Int number(const Field& a) {
  if (a.bits.word[7] == kNamesALine) return numbers.at(a.bits.word[0]);
  Int constant;
  for (int i = 7; i >= 0; --i) constant = (constant << 32) + a.bits.word[i];
  return constant;
}

inline std::string name(const Field& a) {
  if (a.bits.word[7] == kNamesALine) return '%' + std::to_string(a.bits.word[0]);
  return number(a) == 0 ? "0" : number(a).hex();
}

inline Field operation(const char* what, const Field& a, const Field& b, const Int& result) {
  return line(what + (' ' + name(a)) + ' ' + name(b), result);
}

}  // namespace trace

inline Field operator+(const Field& a, const Field& b) {
  return trace::operation("add", a, b, trace::number(a) + trace::number(b));
}
inline Field operator-(const Field& a, const Field& b) {
  return trace::operation("sub", a, b, trace::number(a) - trace::number(b));
}
inline Field operator*(const Field& a, const Field& b) {
  return trace::operation("mul", a, b, trace::number(a) * trace::number(b));
}
inline Field operator/(const Field& a, const Field& b) {
  return trace::operation("div", a, b,
                          trace::number(a) * inverse_mod(trace::number(b), vectors::p()));
}
inline Field operator-(const Field& a) { return field(0) - a; }
inline Field half(const Field& a) { return a / field(2); }
inline Field inverse(const Field& a) { return field(1) / a; }
inline Field square(const Field& a) { return a * a; }
inline Field product_minus_product(const Field& a, const Field& b, const Field& c, const Field& d) {
  return a * b - c * d;
}
inline Field product_minus_square(const Field& a, const Field& b, const Field& c) {
  return a * b - c * c;
}
inline Field square_minus_twice(const Field& a, const Field& b) { return a * a - b - b; }

// A comparison that comes out equal is a claim, which must then hold for all inputs.
inline bool operator==(const Field& a, const Field& b) {
  const bool equal = trace::number(a) == trace::number(b);
  if (equal) std::cout << "equal " << trace::name(a) << ' ' << trace::name(b) << '\n';
  return equal;
}
inline bool is_zero(const Field& a) { return a == field(0); }

// No formula that is traced calls these.
constexpr U256 field_prime() { return {}; }
bool is_odd(const Field& a);
Field root_candidate(const Field& a);

}  // namespace k1b
