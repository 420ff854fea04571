// A field of symbols: one more engine of math/field.h's contract, which prints what the formulas
// compute, one operation a line. Each value also has a number, which only decides the branches.
#pragma once

#include <iostream>

#include "math/field.h"
#include "programs/generator/numbers.h"

namespace k1b {

struct Symbol {
  using Mask = bool;
  template <class T>
  using PerRow = T;
  using Stored = Symbol;

  std::string name = "0";  // A constant in hex, or the line that computed it.
  vectors::Int number = 0;

  static Symbol line(const std::string& text, const vectors::Int& number) {
    static int lines = 0;
    const std::string name = '%' + std::to_string(lines++);
    std::cout << name << ' ' << text << '\n';
    return {name, number % vectors::p()};
  }

  static Symbol from(const U256& bits) {
    vectors::Int constant;
    for (int i = 7; i >= 0; --i) constant = (constant << 32) + bits.word[i];
    return {constant == 0 ? "0" : constant.hex(), constant};
  }
  template <std::same_as<Symbol> Same>
  static Symbol from(const Same& stored) {
    return stored;
  }
  const Symbol& stored() const { return *this; }
  static Symbol pick(const auto& digit, auto entry) { return entry(digit); }
  static void keep_in_step() {}
};

inline Symbol operation(const char* what, const Symbol& a, const Symbol& b,
                        const vectors::Int& result) {
  return Symbol::line(what + (' ' + a.name) + ' ' + b.name, result);
}

inline Symbol operator+(const Symbol& a, const Symbol& b) {
  return operation("add", a, b, a.number + b.number);
}
inline Symbol operator-(const Symbol& a, const Symbol& b) {
  return operation("sub", a, b, a.number - b.number);
}
inline Symbol operator*(const Symbol& a, const Symbol& b) {
  return operation("mul", a, b, a.number * b.number);
}
inline Symbol operator-(const Symbol& a) { return Symbol() - a; }
inline Symbol square(const Symbol& a) { return a * a; }
inline Symbol half(const Symbol& a) {
  return operation("div", a, Symbol::from({2}), a.number * ((vectors::p() + 1) / 2));
}

// A comparison that comes out equal is a claim, which must then hold for all inputs.
inline bool operator==(const Symbol& a, const Symbol& b) {
  if (a.number == b.number) std::cout << "equal " << a.name << ' ' << b.name << '\n';
  return a.number == b.number;
}
inline bool is_zero(const Symbol& a) { return a == Symbol(); }

}  // namespace k1b
